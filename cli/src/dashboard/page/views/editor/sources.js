// What the editor can edit. `section` is the part of the briefing that each one fills.

const VARIABLES = "`{{model}}`, `{{harness}}`, `{{cwd}}`, `{{project}}`, `{{agent}}`, `{{workspace}}` and `{{date}}`";

export const SOURCES = [
  {
    name: "system",
    title: "System prompt",
    section: "system",
    purpose: `It opens the briefing. \`{{tools}}\` lists the tools, and ${VARIABLES} work too.`,
  },
  {
    name: "persona",
    title: "Persona",
    section: "persona",
    purpose: `One line after the system prompt, kept in \`agent.yaml\`. It may use ${VARIABLES}.`,
  },
  { name: "SOUL.md", title: "SOUL.md", section: "soul", purpose: "The character, tone and values of your agent." },
  { name: "IDENTITY.md", title: "IDENTITY.md", section: "identity", purpose: "The name and role of your agent." },
  { name: "USER.md", title: "USER.md", section: "user", purpose: "Who you are, and how you like to work. Guests never see it." },
  {
    name: "AGENTS.md",
    title: "AGENTS.md",
    section: null,
    purpose: "How your agents should work. It reaches each harness beside the briefing, so the preview does not show it.",
  },
];
