"""A model behind pydantic-ai. The provider's own client retries, and honours Retry-After."""

import asyncio
import json
import os
import re
from collections.abc import Sequence
from dataclasses import replace

from anyio.from_thread import start_blocking_portal
from pydantic_ai import exceptions, models
from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from pddlkit.errors import InputError
from pddlkit.llm.messages import Message, ModelError, Reply, Tool, ToolCall

_LONGEST_WAIT_BETWEEN_TRIES = 120  # the clients give up on a longer Retry-After


class Client:
    def __init__(self, name: str, base_url: str | None, timeout: float, retries: int) -> None:
        self.name = name
        self._base_url = base_url
        self._settings = ModelSettings(timeout=timeout, max_retries=retries)
        # A server that keeps sending a byte now and then would never trip the time-out above.
        self._deadline = (retries + 1) * timeout + retries * _LONGEST_WAIT_BETWEEN_TRIES + 1
        if base_url and not re.match(r"https?://[^/\s]", base_url):
            raise InputError("the base URL must look like http://localhost:11434/v1")
        if not base_url and ":" not in name:
            raise InputError(f"write the model as provider:{name}, or give its server's --base-url")
        try:
            self._model()
        except Exception as error:  # each provider's package has its own classes
            hint = "" if base_url else "; for a server of your own, give --base-url"
            raise InputError(_without_secrets(f"cannot use {name}: {error}{hint}")) from None

    def reply(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Reply:
        # A loop of its own works from any thread and in notebooks, and Ctrl-C cancels it.
        with start_blocking_portal() as portal:
            try:
                response = portal.call(self._request, messages, tools)
            except exceptions.ModelEmptyResponseError:
                return Reply(Message("assistant", ""))
            except Exception as error:
                raise ModelError(_without_secrets(self._described(error))[:600]) from None
        calls = tuple(
            ToolCall(call.tool_call_id, call.tool_name, _as_text(call.args))
            for call in response.tool_calls
        )
        message = Message("assistant", response.text or "", calls, response)
        usage = response.usage
        return Reply(
            message, response.finish_reason == "length", usage.input_tokens, usage.output_tokens
        )

    def _model(self) -> models.Model:
        if not self._base_url:
            return models.infer_model(self.name)
        key = os.environ.get("PDDLKIT_API_KEY", "").strip() or "none"
        return OpenAIChatModel(self.name, provider=OpenAIProvider(self._base_url, key))

    async def _request(
        self, messages: Sequence[Message], tools: Sequence[Tool]
    ) -> ai.ModelResponse:
        definitions = [
            ToolDefinition(
                name=name, description=text, parameters_json_schema=dict(schema), strict=False
            )
            for name, text, schema in tools
        ]
        async with asyncio.timeout(self._deadline), self._model() as model:
            return await model_request(
                model,
                [_converted(message) for message in messages],
                model_settings=self._settings,
                model_request_parameters=models.ModelRequestParameters(function_tools=definitions),
            )

    def _described(self, error: Exception) -> str:
        where = f"{self.name} at {self._base_url}" if self._base_url else self.name
        if isinstance(error, exceptions.ModelHTTPError):
            key = "PDDLKIT_API_KEY" if self._base_url else "the provider's key"
            advice = {
                401: f"; check {key}",
                403: f"; check {key}",
                404: "; check the name and address",
            }
            status = f"status {error.status_code}{advice.get(error.status_code, '')}"
            return f"{where} refused the request ({status}): {error.body}"
        if isinstance(error, TimeoutError | exceptions.ModelTimeoutError):
            return f"{where} did not answer in time; raise --timeout if it is only slow"
        if isinstance(error, exceptions.ModelConnectionError):
            return f"{where} cannot be reached: {error}"
        return f"{where} gave no usable reply: {error}"


def _converted(message: Message) -> ai.ModelMessage:
    if message.role == "system":
        return ai.ModelRequest([ai.SystemPromptPart(message.text)])
    if message.role == "user":
        return ai.ModelRequest([ai.UserPromptPart(message.text)])
    if message.role == "tool":
        return ai.ModelRequest(
            [ai.ToolReturnPart(message.calls[0].name, message.text, message.calls[0].id)]
        )
    response: ai.ModelResponse = message.native or ai.ModelResponse([])
    originals = {call.tool_call_id: call for call in response.tool_calls}
    parts: list[ai.ModelResponsePart] = [
        p for p in response.parts if isinstance(p, ai.ThinkingPart)
    ]
    if message.text or not message.calls:
        parts.append(ai.TextPart(message.text or "(no text)"))
    for call in message.calls:
        original = originals.get(call.id) or ai.ToolCallPart(call.name, tool_call_id=call.id)
        parts.append(replace(original, args=call.arguments))
    return replace(response, parts=parts)


def _as_text(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments or {})


def _without_secrets(text: str) -> str:
    """Servers echo keys in their errors, and an address may hold a password."""
    for name, value in os.environ.items():
        if re.search("KEY|TOKEN|SECRET", name) and len(value.strip()) >= 6:
            text = text.replace(value.strip(), f"[{name}]")
    return re.sub(r"(?<=://)[^/@\s]+@|\?[\w-]+=\S+", "", text)
