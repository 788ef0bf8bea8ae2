from support import EXAMPLES, files


def test_shows_actions_objects_init_and_goal(cli):
    out = cli("inspect", *files(EXAMPLES)).out
    assert "Action pivot\n  parameters     ?from ?to - host ?s - service\n" in out
    assert "  objects        gateway web - host\n" in out
    assert "  initial state  (vulnerable gateway ssh)\n" in out
    assert "  goal           (runs-code gateway)\n" in out
    assert "Tokens" not in out


def test_token_tree_of_a_domain_alone(cli):
    result = cli("inspect", EXAMPLES / "domain.pddl", "--tokens", "--json").json
    assert result["domain"]["tokens"][:2] == ["define", ["domain", "intrusion"]]
    assert result["problem"] is None
    assert "['define', ['domain', 'intrusion']" in cli("inspect", *files(EXAMPLES), "--tokens").out
