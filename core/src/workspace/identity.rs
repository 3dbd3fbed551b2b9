//! The files in which the user and the agent say who they are.

/// An identity file that install creates when it is missing. The fifth, `MEMORY.md`, is generated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IdentityFile {
    Agents,
    Soul,
    Identity,
    User,
}

impl IdentityFile {
    pub const ALL: [Self; 4] = [Self::Agents, Self::Soul, Self::Identity, Self::User];

    pub fn name(self) -> &'static str {
        match self {
            Self::Agents => "AGENTS.md",
            Self::Soul => "SOUL.md",
            Self::Identity => "IDENTITY.md",
            Self::User => "USER.md",
        }
    }

    pub fn template(self) -> &'static str {
        match self {
            Self::Agents => include_str!("templates/instructions.md"),
            Self::Soul => include_str!("templates/soul.md"),
            Self::Identity => include_str!("templates/identity.md"),
            Self::User => include_str!("templates/user.md"),
        }
    }

    /// Whether `text` says nothing beyond the template.
    pub fn is_untouched(self, text: &str) -> bool {
        let is_ours = |line: &str| self.template().lines().any(|ours| ours == line);
        text.lines().map(str::trim).all(|line| line.is_empty() || is_ours(line))
    }

    /// What a model is to read of `text`. The template's comment speaks to the user, and is left out.
    pub fn written(self, text: &str) -> Option<String> {
        if self.is_untouched(text) {
            return None;
        }
        let comment = self.template().lines().find(|line| line.starts_with("<!--")).unwrap_or_default();
        let Some((before, after)) = text.split_once(comment) else { return Some(text.into()) };
        Some(format!("{before}{}", after.trim_start_matches(' ').trim_start_matches('\n')))
    }
}
