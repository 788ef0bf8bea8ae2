import index from "../../examples/index.json";

const texts = import.meta.glob<string>("../../examples/**/*.pddl", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const examples = index.map(({ folder, title, shows }) => {
  const read = (name: string) => texts[`../../examples/${folder && `${folder}/`}${name}.pddl`]!;
  return { title, shows, domain: read("domain"), problem: read("problem") };
});

export { default as exampleStory } from "../../examples/story.txt?raw";
