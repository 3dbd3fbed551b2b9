//! Which past sessions clearly worked on what a prompt asks for, if any.
//!
//! One turn must match well as a whole, and share rare words with the prompt. Either alone happens by chance.

use rusqlite::{Connection, params};

use super::everyday::is_everyday;
use super::ranking;
use super::words::Words;
use crate::error::StoreError;
use crate::ids::{DocId, SessionId};
use crate::index::{Keywords, Scores};
use crate::sessions::{self, Session};
use crate::sql;

const BUDGET: usize = 10_000;
const CANDIDATES: usize = 24;
const MOST_SESSIONS: usize = 2;
const LEAST_SCORE: f32 = 0.55;
/// The least sum of the shared terms' inverse document frequencies.
const LEAST_RARITY: f32 = 12.0;
/// A small store is judged as part of one this much larger, in which only its everyday words occur.
const UNSEEN_TURNS: f32 = 1_000.0;

/// The turns that share enough words with a prompt, and the share of it that each holds.
pub(super) struct Candidates(Vec<(DocId, f32)>);

impl Candidates {
    pub fn find(
        db: &Connection,
        turns: &Keywords,
        words: &Words,
        current: Option<&SessionId>,
    ) -> Result<Self, StoreError> {
        let lists = words.postings(turns, BUDGET)?;
        let rarities = Scores::sum(lists.iter().flat_map(|list| {
            let unseen = if is_everyday(&list.term) { 1.0 } else { UNSEEN_TURNS };
            let rarity = ((turns.population as f32 + unseen) / (list.frequency() as f32 + 0.5)).ln();
            list.matches().map(move |(doc, fit)| (doc, rarity * fit))
        }));
        // Both lists have the same rows.
        let shares = ranking::by_keywords(turns, &lists).0.into_iter().zip(rarities.values());
        let shares =
            Scores(shares.filter(|(_, rarity)| *rarity > LEAST_RARITY).map(|(share, _)| share).collect());

        let (mut found, mut left_out) = (Vec::new(), Vec::new());
        let could_suffice = |(_, share): &(DocId, f32)| ranking::fused(*share, Some(1.0)) > LEAST_SCORE;
        for (doc, share) in shares.best_first().take_while(could_suffice) {
            if found.len() == CANDIDATES {
                break;
            }
            if left_out.contains(&doc.session()) {
                continue;
            }
            if is_past(db, doc.session(), current)? {
                found.push((doc, share));
            } else {
                left_out.push(doc.session());
            }
        }
        Ok(Self(found))
    }

    pub fn docs(&self) -> Vec<DocId> {
        self.0.iter().map(|(doc, _)| *doc).collect()
    }

    /// The best first.
    pub fn sessions(
        &self,
        db: &Connection,
        turns: &Keywords,
        cosines: &Scores,
    ) -> Result<Vec<Session>, StoreError> {
        let mut scores = Vec::new();
        for &(doc, share) in &self.0 {
            let score = ranking::fused(share * ranking::brevity(turns.text_of(doc)?.len()), cosines.get(doc));
            if score > LEAST_SCORE {
                scores.push((doc.session(), score));
            }
        }
        let best = Scores::highest(scores).best(MOST_SESSIONS);
        best.into_iter().filter_map(|session| sessions::at(db, session).transpose()).collect()
    }
}

/// Whether a session is the user's own, and neither the current one nor one that shares its context.
fn is_past(db: &Connection, session: DocId, current: Option<&SessionId>) -> Result<bool, StoreError> {
    // A continuation has only a recap of the session before it, and nothing of that one's own parents.
    let sql = "WITH RECURSIVE inherited (id) AS (
                   SELECT ?2 UNION SELECT parent FROM lineage JOIN inherited ON child = id WHERE relation != 'continuation')
               SELECT 1 FROM sessions WHERE doc = ?1 AND NOT EXISTS (SELECT 1 FROM inherited WHERE id = sessions.id)
               AND NOT iif(json_valid(progress), progress ->> '$.recap.background' IS TRUE, FALSE)
               AND NOT EXISTS (SELECT 1 FROM lineage WHERE child = id AND parent = ?2 OR child = ?2 AND parent = id)";
    Ok(sql::row(db, sql, params![session, current], |_| Ok(()))?.is_some())
}
