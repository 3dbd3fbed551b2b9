//! Keeping sections within their budgets, and saying what that cost.

use signet_harness::text;

use super::assembly::{Assembly, Cut, LeftOut, Part, Reason, SEPARATOR};
use super::section::About;

/// Less than this is of no use, so the section is left out instead.
const SHORTEST_KEPT: usize = 200;
const NOTICE: &str = "left-out";
const NOTICE_ORDER: f64 = 890.0;
const NOTICE_WIDTH: usize = 400;

/// What happens to a section when there is room for only a part of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Overflow {
    Cut,
    Drop,
}

impl Assembly {
    /// Cuts or drops sections, in the order in which they give way, until the text has at most `total`
    /// characters or none is left that may give way.
    pub fn fit(&mut self, total: usize) {
        self.make_room(total, text::chars, Overflow::Cut);
    }

    /// The same for a route that counts UTF-16 units, dropping whole sections only.
    pub fn fit_whole(&mut self, units: usize) {
        self.make_room(units, text::utf16_units, Overflow::Drop);
    }

    fn make_room(&mut self, total: usize, measure: fn(&str) -> usize, overflow: Overflow) {
        let cost = |text: &str| if text.is_empty() { 0 } else { measure(text) + SEPARATOR.len() };
        let room = total.saturating_add(SEPARATOR.len());
        if self.sections.iter().map(|part| cost(&part.text)).sum::<usize>() <= room {
            return;
        }
        self.sections.retain(|part| part.about.name != NOTICE);
        let mut used: usize = self.sections.iter().map(|part| cost(&part.text)).sum();
        let mut dropped: Vec<_> = self.left_out.extract_if(.., |out| out.reason == Reason::NoRoom).collect();

        // Among equals, the last in the prompt gives way first.
        let mut queue: Vec<_> =
            self.sections.iter_mut().rev().filter(|part| part.about.gives_way.is_some()).collect();
        queue.sort_by_key(|part| part.about.gives_way);
        for part in queue {
            let excess = (used + cost(&notice(&dropped))).saturating_sub(room);
            if excess == 0 {
                break;
            }
            used -= cost(&part.text);
            let is_shortened = overflow == Overflow::Cut && shorten(part, excess);
            if !is_shortened {
                part.text.clear();
                dropped.push(LeftOut { about: part.about.clone(), reason: Reason::NoRoom });
            }
            used += cost(&part.text);
        }
        self.sections.retain(|part| !part.text.is_empty());
        if !dropped.is_empty() {
            self.insert(Part::new(NOTICE, NOTICE_ORDER, "built in", notice(&dropped)));
            self.left_out.extend(dropped);
        }
    }
}

pub(super) fn keep_to_own(part: &mut Part) {
    let Some(budget) = part.about.budget else { return };
    let kept = text::cut(&part.text, budget);
    if kept.len() < part.text.len() {
        part.cut = Some(Cut { from: text::chars(&part.text), for_total: false });
        part.text = if kept.is_empty() { String::new() } else { format!("{kept}{}", cut_mark(&part.about)) };
    }
}

/// Takes `excess` characters off a section, unless too little would be left.
fn shorten(part: &mut Part, excess: usize) -> bool {
    let closing_tag = match part.text.rfind('\n') {
        Some(last_line) if part.about.framed => &part.text[last_line..],
        _ => "",
    };
    let ending = cut_mark(&part.about) + closing_tag;
    let length = text::chars(&part.text);
    let keep = length.saturating_sub(excess + text::chars(&ending));
    if keep < SHORTEST_KEPT {
        return false;
    }
    part.text = format!("{}{ending}", text::cut(&part.text, keep));
    part.cut = Some(Cut { from: part.cut.map_or(length, |cut| cut.from), for_total: true });
    true
}

fn cut_mark(about: &About) -> String {
    match &about.rest {
        Some(rest) => format!("\n[Cut here for length. The rest: {rest}]"),
        None => "\n[Cut here for length.]".into(),
    }
}

/// Names the most important of the dropped sections first, since the line itself is bounded.
fn notice(dropped: &[LeftOut]) -> String {
    if dropped.is_empty() {
        return String::new();
    }
    let mut list = String::new();
    for (listed, LeftOut { about, .. }) in dropped.iter().rev().enumerate() {
        let rest = about.rest.as_ref().map(|rest| format!(" ({rest})")).unwrap_or_default();
        let item = format!("{}{}{rest}", if listed == 0 { "" } else { ", " }, about.name);
        if listed > 0 && list.len() + item.len() > NOTICE_WIDTH {
            list += &format!(" and {} more (`signet prompt --explain`)", dropped.len() - listed);
            break;
        }
        list += &item;
    }
    format!("[Left out for length: {list}]")
}
