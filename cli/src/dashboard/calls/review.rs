//! The data of the review of close pairs.

use serde::{Deserialize, Serialize};
use signet_core::Signet;
use signet_core::recall::Recall;
use signet_store::search::{self, Pair, REVIEWED};
use signet_store::{MemoryId, Page, View, memory};

use super::listing::{Listed, Wanted};
use super::rows::MemoryRow;
use crate::failure::Outcome;

#[derive(Serialize)]
pub struct Pairs {
    #[serde(flatten)]
    page: Listed<PairRow>,
    /// How many of the newest memories were compared with the rest, if not all.
    compared: Option<u32>,
}

#[derive(Serialize)]
struct PairRow {
    id: String,
    older: MemoryRow,
    newer: MemoryRow,
}

#[derive(Deserialize)]
pub struct Both {
    ids: [MemoryId; 2],
}

pub fn pairs(signet: &Signet, wanted: Wanted) -> Outcome<Pairs> {
    let criteria = wanted.criteria(signet)?;
    // A project's memory may have outdated a global one.
    let (view, filter) = (criteria.view.clone().with_global(), &criteria.filter);
    let row = |Pair { older, newer, .. }| PairRow {
        id: format!("{} {}", older.id, newer.id),
        older: MemoryRow::of(signet, older),
        newer: MemoryRow::of(signet, newer),
    };
    let rows: Vec<_> = Recall::of(signet).close_pairs(&view, filter)?.into_iter().map(row).collect();
    let total = rows.len();
    let (items, more) = criteria.next_page(rows, |pair| &pair.id);
    let are_too_many = memory::list(&signet.store, &view, filter, Page::first(0))?.total > REVIEWED;
    let compared = if are_too_many { Some(REVIEWED) } else { None };
    Ok(Pairs { page: Listed { items, more, total, is_total_exact: true }, compared })
}

pub fn keep_both(signet: &Signet, Both { ids }: Both) -> Outcome {
    Ok(search::keep_both(&signet.store, &View::everything(), ids.each_ref())?)
}
