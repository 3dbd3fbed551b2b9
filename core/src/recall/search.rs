//! Searching memories and sessions.

use jiff::Timestamp;
use rusqlite::Connection;
use serde::Serialize;

use super::index::Corpus;
use super::keywords::Keywords;
use super::model::{ModelCache, ModelError, ModelSource};
use super::scores::Scores;
use super::{ranking, terms, vectors};
use crate::memory::{self, Filter, Memory};
use crate::sessions::{self, Session, Turn};
use crate::store::shelf::{self, Shelves};
use crate::store::{StoreError, View};
use crate::{Signet, text};

/// Of a longer query only the start is used.
const LONGEST_QUERY: usize = 20_000;
/// A memory that scores at least this share of the best hit is not displaced by a session.
const WORTH_ITS_PLACE: f32 = 0.6;

pub struct Query<'a> {
    pub text: &'a str,
    pub view: View,
    pub filter: Filter,
    pub limit: usize,
    pub min_score: f32,
}

#[derive(Debug, Default)]
pub struct Results {
    pub hits: Vec<Hit>,
    /// Why the model, though present, took no part.
    pub model_fault: Option<ModelError>,
}

/// A memory, or something said in a session.
#[derive(Debug, Clone, Serialize)]
pub struct Hit {
    /// The memory's id, or the session's.
    pub id: String,
    pub content: String,
    /// From 0 to 1, among this query's hits.
    pub score: f32,
    /// A memory's type, or `user`, `assistant`, `compaction` or `summary`.
    #[serde(rename = "type")]
    pub kind: String,
    pub tags: Vec<String>,
    pub pinned: bool,
    pub who: String,
    pub project: Option<String>,
    pub created_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// The turn's number in its session; a memory has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
}

impl Hit {
    fn of_memory(memory: Memory, score: f32) -> Self {
        let Memory { id, content, kind, tags, pinned, who, project, created_at, importance, session, .. } =
            memory;
        let importance = Some(importance);
        Self {
            id,
            content,
            score,
            kind,
            tags,
            pinned,
            who,
            project,
            created_at,
            importance,
            session,
            turn: None,
        }
    }

    fn of_turn(session: Session, turn: Turn, score: f32) -> Self {
        Self {
            id: session.id.clone(),
            content: turn.text,
            score,
            kind: turn.kind.name().into(),
            tags: Vec::new(),
            pinned: false,
            who: session.harness,
            project: session.project,
            created_at: turn.at,
            importance: None,
            session: Some(session.id),
            turn: Some(turn.number),
        }
    }

    /// The hit on one line, with at most `width` characters of its content from where `query` matches best.
    pub fn line(&self, signet: &Signet, query: &str, width: usize) -> String {
        let mut about = vec![self.kind.clone(), signet.host.show_date(self.created_at)];
        about.extend(self.turn.map(|turn| format!("turn {turn} in {}", self.who)));
        about.extend(self.tags.iter().map(|tag| format!("#{tag}")));
        // A pin is marked ahead of all text, where no other memory can imitate it.
        let label = match self.turn {
            Some(_) => "session",
            None if self.pinned => "pinned, id",
            None => "id",
        };
        let excerpt = excerpt(&self.content, query, width);
        format!("[{:.0}%] {label}: {}; {excerpt} ({})", self.score * 100.0, self.id, about.join(", "))
    }
}

fn excerpt(content: &str, query: &str, width: usize) -> String {
    if text::chars(content) <= width {
        return text::one_line(content, width);
    }
    let wanted = terms::of_query(text::cut(query, LONGEST_QUERY));
    let matches =
        |sentence: &str| terms::of_document(sentence).iter().filter(|term| wanted.contains(term)).count();
    let (mut start, mut best) = (0, (0, 0));
    for sentence in content.split_inclusive(['\n', '.', '。']) {
        best = std::cmp::max_by_key((start, matches(sentence)), best, |(_, matches)| *matches);
        start += sentence.len();
    }
    let rest = text::one_line(&content[best.0..], width);
    if best.0 == 0 { rest } else { format!("…{rest}") }
}

/// The best hits, best first. It uses the model if that is present and has embedded anything.
pub fn search(signet: &Signet, models: &ModelCache, query: &Query) -> Result<Results, StoreError> {
    let Some(store) = signet.existing_store()? else { return Ok(Results::default()) };
    let (source, text) = (ModelSource::of(signet), text::cut(query.text, LONGEST_QUERY));
    store.read(|db| {
        let shelves = query.view.shelves(db)?;
        let terms = terms::of_query(text);
        let visible: Vec<_> = shelves.0.iter().map(|shelf| shelf::docs(shelf.id)).collect();
        // Scoring turns only to throw them away would take seconds among millions.
        let narrowed = match &query.filter {
            filter if !filter.admits_turns() => Some((Vec::new(), 0)),
            filter if filter.narrows_turns() => Some(sessions::active(db, &shelves, filter)?),
            _ => None,
        };
        let by_keywords = || {
            let mut turns = Keywords::new(db, Corpus::Turns, &shelves);
            if let Some((ranges, population)) = &narrowed {
                turns = turns.within(ranges, *population);
            }
            let memories = Keywords::new(db, Corpus::Memories, &shelves);
            Ok::<_, StoreError>([
                ranking::by_keywords(&memories, &terms)?,
                ranking::by_keywords(&turns, &terms)?,
            ])
        };
        let (embedded, keywords) =
            if source.is_present() && vectors::model(db)?.as_ref() == Some(&source.name) {
                super::beside(|| models.get(&source)?.embed_query(text), by_keywords)
            } else {
                (Ok(None), by_keywords())
            };
        let cosines = match &embedded {
            Ok(Some(vector)) => {
                let turns = narrowed.as_ref().map_or(&visible, |(ranges, _)| ranges);
                [
                    vectors::similarities(db, Corpus::Memories, &visible, vector)?,
                    vectors::similarities(db, Corpus::Turns, turns, vector)?,
                ]
            }
            Ok(None) | Err(_) => Default::default(),
        };
        let [memories, turns] = ranking::fuse(keywords?, cosines);
        let memories = best(query, &memories, |doc, score| memory_hit(db, &query.filter, doc, score))?;
        let turns = best(query, &turns, |doc, score| turn_hit(db, &query.filter, &shelves, doc, score))?;
        Ok(Results { hits: mix(memories, turns, query.limit), model_fault: embedded.err() })
    })
}

type Loaded = Result<Option<Hit>, StoreError>;

fn memory_hit(db: &Connection, filter: &Filter, doc: i64, score: f32) -> Loaded {
    Ok(memory::matching(db, doc, filter)?.map(|memory| Hit::of_memory(memory, score)))
}

fn turn_hit(db: &Connection, filter: &Filter, shelves: &Shelves, doc: i64, score: f32) -> Loaded {
    let found = sessions::turn_at(db, doc)?.filter(|_| shelves.hold(doc));
    let admitted = found.filter(|(session, turn)| filter.admits_turn(&session.harness, turn.at));
    Ok(admitted.map(|(session, turn)| Hit::of_turn(session, turn, score)))
}

/// Lengths are known only once rows are read, so more are read than are kept.
fn best(query: &Query, scores: &Scores, load: impl Fn(i64, f32) -> Loaded) -> Result<Vec<Hit>, StoreError> {
    let hits = scores.best_first().filter_map(|(doc, score)| load(doc, score).transpose());
    let mut hits = hits.take(query.limit.saturating_mul(3).max(30)).collect::<Result<Vec<_>, _>>()?;
    hits.iter_mut().for_each(|hit| hit.score *= ranking::brevity(hit.content.len()));
    hits.retain(|hit| hit.score >= query.min_score);
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(hits)
}

/// Talk repeats itself and would fill every place, so good memories have the first claim to half of them.
fn mix(mut memories: Vec<Hit>, turns: Vec<Hit>, limit: usize) -> Vec<Hit> {
    let by_score = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score);
    let bar = turns.first().map_or(0.0, |best| best.score * WORTH_ITS_PLACE);
    let claimed = memories.iter().take(limit.div_ceil(2)).take_while(|hit| hit.score >= bar).count();
    let mut others = memories.split_off(claimed);
    others.extend(turns);
    others.sort_by(by_score);
    memories.extend(others.into_iter().take(limit - claimed));
    memories.sort_by(by_score);
    memories
}
