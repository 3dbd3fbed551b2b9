//! The bundled memories: 50 of a firmware project, and 221 of a shop.

use std::path::PathBuf;

use anyhow::Result;

use super::cases::{self, HALVES, Tally};
use super::user::User;

const CORRECTIONS: &str = "firmware/corrections.txt";

pub struct Memories {
    firmware: Project,
    /// The same, with later memories that correct ten of them.
    corrected: Project,
    shop: Project,
}

impl Memories {
    pub fn store(user: &User) -> Result<Self> {
        let corrected = Project::store(user, "corrected", "firmware/memories.txt")?;
        let corrections = cases::read(CORRECTIONS)?;
        let numbered = cases::pairs(corrections.lines()).into_iter().enumerate();
        user.remember(
            &corrected.folder,
            numbered.map(|(line, (_, text))| (format!("correction-{line}"), text)),
        )?;
        Ok(Self {
            corrected,
            firmware: Project::store(user, "firmware", "firmware/memories.txt")?,
            shop: Project::store(user, "shop", "memories.txt")?,
        })
    }

    /// Returns how many of the shop's paraphrases a search finds.
    pub fn measure(&self, user: &User) -> Result<Tally> {
        let Self { firmware, corrected, shop } = self;
        for half in HALVES {
            println!("Firmware, {half}:");
            for heading in ["same words", "other words", "typos"] {
                let lines = cases::section(half, heading)?;
                let pairs = cases::pairs(lines.iter().map(String::as_str));
                let (recalled, found) = (firmware.recalled(user, &pairs)?, firmware.found(user, &pairs, 4)?);
                println!("  {heading}: recalled on a prompt {recalled}, in a search's top four {found}");
            }
            let unrelated = cases::section(half, "unrelated")?;
            println!(
                "  unrelated: silent on {}",
                cases::silence(user, &firmware.folder, unrelated.iter().map(String::as_str))?
            );
        }
        let corrections = cases::read(CORRECTIONS)?;
        let recalled = corrected.recalled(user, &cases::pairs(corrections.lines()))?;
        println!("Firmware, corrections: recalled on a prompt {recalled}");
        println!("Shop:");
        for file in ["prompts.txt", "prompts-held-out.txt"] {
            let text = cases::read(file)?;
            let silent =
                cases::silence(user, &shop.folder, text.lines().filter(|line| !line.contains(" => ")))?;
            println!(
                "  {file}: recalled {}, silent on {silent}",
                shop.recalled(user, &cases::pairs(text.lines()))?
            );
        }
        let found = shop.found(user, &cases::pairs(cases::read("paraphrases.txt")?.lines()), 10)?;
        println!("  paraphrases.txt: in a search's top ten {found}");
        Ok(found)
    }
}

/// Its memories' ids are its name and their line's number.
pub struct Project {
    pub folder: PathBuf,
    memories: Vec<(String, String)>,
}

impl Project {
    pub fn store(user: &User, name: &str, file: &str) -> Result<Self> {
        let (folder, text) = (user.project(name)?, cases::read(file)?);
        let memories: Vec<_> =
            text.lines().zip(1..).map(|(text, line)| (format!("{name}-{line}"), text.to_owned())).collect();
        user.remember(&folder, memories.iter().map(|(id, text)| (id.clone(), text.as_str())))?;
        Ok(Self { folder, memories })
    }

    /// Each pair is a prompt, and words of the memory that it needs.
    fn recalled(&self, user: &User, pairs: &[(&str, &str)]) -> Result<Tally> {
        pairs.iter().map(|(prompt, words)| Ok(user.prompt(&self.folder, prompt)?.contains(words))).collect()
    }

    fn found(&self, user: &User, pairs: &[(&str, &str)], places: usize) -> Result<Tally> {
        let answers = user.search(&self.folder, pairs.iter().map(|(query, _)| *query))?;
        let holds =
            |hit: &str, words: &str| self.memories.iter().any(|(id, text)| id == hit && text.contains(words));
        let outcomes = pairs.iter().zip(answers);
        Ok(outcomes
            .map(|((_, words), hits)| hits.iter().take(places).any(|hit| holds(&hit.id, words)))
            .collect())
    }
}
