//! A briefing as people and programs inspect it.

use serde::Serialize;
use signet_harness::text;

use super::Briefing;
use crate::prompt::{About, Part, ToolSchema};

/// What `signet prompt --json` prints.
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    text: String,
    sections: Vec<Piece<'a>>,
    contexts: Vec<Piece<'a>>,
    tools: &'a [ToolSchema],
}

#[derive(Debug, Serialize)]
struct Piece<'a> {
    name: &'a str,
    order: serde_json::Number,
    text: &'a str,
    origin: &'a str,
}

/// One section, delivered or not.
#[derive(Debug, Serialize)]
pub struct Row {
    pub name: String,
    pub order: f64,
    pub origin: String,
    pub characters: usize,
    pub tokens: usize,
    pub budget: Option<usize>,
    /// Why it was cut, shadowed or left out.
    pub note: String,
}

impl Briefing {
    pub fn report(&self) -> Report<'_> {
        let assembly = &self.assembly;
        Report {
            text: self.text(),
            sections: assembly.sections.iter().map(Piece::of).collect(),
            contexts: assembly.contexts.iter().map(Piece::of).collect(),
            tools: &assembly.tools,
        }
    }

    /// The delivered sections in order, then those that were left out.
    pub fn rows(&self) -> Vec<Row> {
        let mut left_out: Vec<_> = self.assembly.left_out.iter().collect();
        left_out.sort_by(|a, b| a.about.order.total_cmp(&b.about.order));
        let delivered = self.assembly.sections.iter().map(|part| {
            let note = part.cut.map(|cut| {
                format!(
                    "cut from {} to fit {} budget",
                    cut.from,
                    if cut.for_total { "the total" } else { "its" }
                )
            });
            Row::new(&part.about, &part.text, note.unwrap_or_default())
        });
        delivered
            .chain(left_out.iter().map(|out| Row::new(&out.about, "", format!("left out: {}", out.reason))))
            .collect()
    }

    /// The whole text against the total budget.
    pub fn total(&self) -> Row {
        let about = About { name: "total".into(), budget: Some(self.total), ..About::default() };
        Row::new(&about, &self.text(), String::new())
    }
}

impl<'a> Piece<'a> {
    fn of(part: &'a Part) -> Self {
        let About { name, order, origin, .. } = &*part.about;
        // Written as users write it: `30`, not `30.0`.
        let order = order.to_string().parse().unwrap_or_else(|_| 0.into());
        Self { name, order, text: &part.text, origin }
    }
}

impl Row {
    fn new(about: &About, text: &str, note: String) -> Self {
        Self {
            name: about.name.clone(),
            order: about.order,
            origin: about.origin.clone(),
            characters: text::chars(text),
            // Four bytes a token is close for English, and errs less than characters do for other scripts.
            tokens: text.len().div_ceil(4),
            budget: about.budget,
            note,
        }
    }
}
