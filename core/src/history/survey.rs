//! Finding out what an import would bring.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use signet_harness::hint::Hint;
use signet_harness::text::counted;
use signet_harness::{Connector, Relation, live};
use signet_store::imported::Ledger;
use signet_store::sessions::Known;
use signet_store::{ForgottenProjects, Project, SessionId, StoreError};

use super::news::{News, Question};
use super::reading::{Evidence, Found};
use super::unnoted;
use crate::archive::Reader;
use crate::mirror;
use crate::projects::Finder;
use crate::signet::Signet;

/// Forks of forks may go deep, but a ring must end.
const MOST_ANCESTORS: usize = 100;

#[derive(Default)]
pub struct Survey {
    /// By harness and project.
    pub tallies: BTreeMap<(&'static str, Project), Tally>,
    /// The turns that release 0.1.0 missed, which may have been off the record.
    pub unnoted_turns: usize,
    /// A sentence for each file that was passed over.
    pub faults: Vec<String>,
    /// The harnesses whose own memory would be mirrored from now on.
    pub mirrors: Vec<&'static dyn Connector>,
    /// Newest first, but each after the one that it came from.
    pub(super) pending: Vec<Pending>,
    /// The stamps of the sessions that hold nothing new.
    pub(super) complete: Vec<(String, String)>,
    pub(super) unnoted_time: Option<RangeInclusive<Timestamp>>,
}

impl Survey {
    /// Whether there is anything to ask about.
    pub fn has_news(&self) -> bool {
        !self.tallies.is_empty() || !self.mirrors.is_empty()
    }

    /// A sentence for each harness whose own memory the user would agree to have mirrored.
    pub fn mirror_offers(&self) -> Vec<String> {
        let offer = |connector: &&dyn Connector| {
            format!(
                "With an import, the notes that {} keeps by itself reach the other harnesses too, and follow its edits.",
                connector.title()
            )
        };
        self.mirrors.iter().map(offer).collect()
    }

    pub fn remark_on_unnoted(&self) -> Option<String> {
        if self.unnoted_turns == 0 {
            return None;
        }
        Some(format!(
            "Signet 0.1.0 missed {} while it was installed, perhaps because you were off the record. \
             Only `signet session import` at a terminal asks about those.",
            counted(self.unnoted_turns, "turn", "turns")
        ))
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub sessions: usize,
    pub memories: usize,
}

pub(super) struct Pending {
    pub found: Found,
    pub news: News,
}

#[derive(Debug, thiserror::Error)]
pub enum SurveyError {
    #[error("capture is off, so nothing is imported")]
    CaptureOff,
    #[error("the settings of capture cannot be read, so nothing is imported")]
    InDoubt,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Hint for SurveyError {
    fn hint(&self) -> Option<String> {
        match self {
            Self::CaptureOff => Some("`capture: {enabled: true}` in `agent.yaml` turns it on".into()),
            Self::InDoubt => None,
            Self::Store(error) => error.hint(),
        }
    }
}

/// Surveys the sessions that were active from `since` on. `progress` is told how many have been looked at, of how many.
pub fn survey(
    signet: &Signet,
    connectors: &[&'static dyn Connector],
    since: Option<Timestamp>,
    progress: &dyn Fn(u64, u64),
) -> Result<Survey, SurveyError> {
    let capture = &signet.config().capture;
    if capture.is_off {
        return Err(SurveyError::CaptureOff);
    }
    if capture.in_doubt {
        return Err(SurveyError::InDoubt);
    }
    let kept_from = capture.keep_days.and_then(|days| {
        signet.host.clock.now().checked_sub(SignedDuration::from_hours(24 * i64::from(days))).ok()
    });
    let mut surveyor = Surveyor {
        signet,
        finder: signet.projects().without_saving(),
        known: Known::new(&signet.store)?,
        forgotten: ForgottenProjects::read(&signet.store.layout).map_err(StoreError::from)?,
        since: since.max(kept_from),
        projects: HashMap::new(),
        barred: HashSet::new(),
        survey: Survey { unnoted_time: unnoted::time(&signet.store)?, ..Survey::default() },
    };

    let mut found = Vec::new();
    for &connector in connectors {
        let history = connector.history(&signet.host, &Reader);
        surveyor.survey.faults.extend(history.faults);
        found.extend(history.sessions.into_iter().map(|session| Found { connector, session }));
        surveyor.add_memory(connector)?;
    }
    let all = found.len() as u64;
    for (found, done) in in_order(found).into_iter().zip(1..) {
        surveyor.add_session(found)?;
        progress(done, all);
    }
    Ok(surveyor.survey)
}

/// Newest first. A fork comes after its original, which so keeps the turns that both have.
fn in_order(found: Vec<Found>) -> Vec<Found> {
    let by_id: HashMap<_, _> = found.iter().map(|found| (found.id(), found)).collect();
    let parent_of =
        |child: &Found| by_id.get(&SessionId::of(child.connector.id(), child.session.parent()?.0)).copied();
    let place = |found: &Found| {
        let ancestors: Vec<_> =
            std::iter::successors(parent_of(found), |found| parent_of(found)).take(MOST_ANCESTORS).collect();
        let root = &ancestors.last().map_or(found, |root| root).session;
        (Reverse(root.began.unwrap_or(root.created)), ancestors.len(), found.seniority())
    };
    let places: Vec<_> = found.iter().map(place).collect();
    let mut placed: Vec<_> = places.into_iter().zip(found).collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, found)| found).collect()
}

struct Surveyor<'a> {
    signet: &'a Signet,
    finder: Finder<'a>,
    known: Known<'a>,
    forgotten: ForgottenProjects,
    since: Option<Timestamp>,
    /// An excluded folder has none.
    projects: HashMap<Evidence, Option<Project>>,
    /// The sessions of which nothing may be kept, nor of those that came from them.
    barred: HashSet<SessionId>,
    survey: Survey,
}

impl Surveyor<'_> {
    fn add_memory(&mut self, connector: &'static dyn Connector) -> Result<(), StoreError> {
        if !connector.harness().has_own_memory || !self.signet.config().capture.mirror {
            return Ok(());
        }
        if !mirror::has_consent(self.signet, connector) && connector.config_dir(&self.signet.host).is_dir() {
            self.survey.mirrors.push(connector);
        }
        for (project, notes) in
            mirror::due(self.signet, connector)?.into_iter().filter(|(_, notes)| *notes > 0)
        {
            self.survey.tallies.entry((connector.id(), project)).or_default().memories += notes;
        }
        Ok(())
    }

    fn add_session(&mut self, found: Found) -> Result<(), StoreError> {
        let (harness, (key, stamp)) = (found.connector.id(), found.stamp());
        if self.is_barred(&found)? {
            self.barred.insert(found.id());
            return Ok(());
        }
        if Ledger::read_only(&self.signet.store).get(&key)? == Some(stamp.clone())
            || self.since.is_some_and(|since| found.ended_before(since))
        {
            return Ok(());
        }
        let began = found.session.began.unwrap_or(found.session.created);
        let Some(project) = self.project_of(&found)?.filter(|project| !self.forgotten.covers(project, began))
        else {
            self.barred.insert(found.id());
            return Ok(());
        };
        let question = Question {
            since: self.since,
            unnoted_time: self.survey.unnoted_time.as_ref(),
            wants_folders: !self.signet.config().capture.exclude.is_empty(),
        };
        let news = match News::of(&found, &self.known.session(harness, &found.session.key)?, question) {
            Ok(news) => news,
            Err(StoreError::Io(error)) => {
                self.survey.faults.push(format!("{} cannot be read: {error}", found.name()));
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        for folder in &news.folders {
            if self.excludes(folder, &self.finder.project_in(folder))? {
                self.barred.insert(found.id());
                return Ok(());
            }
        }

        if news.has_noted || news.unnoted_turns > 0 {
            if news.is_recent {
                self.survey.unnoted_turns += news.unnoted_turns;
                if news.has_noted {
                    self.survey.tallies.entry((harness, project)).or_default().sessions += 1;
                }
                self.survey.pending.push(Pending { found, news });
            }
        } else if news.is_unreadable() && found.is_original() {
            self.survey
                .faults
                .push(format!("{} has a conversation in a form that Signet does not know", found.name()));
        } else {
            self.survey.complete.push((key, stamp));
        }
        Ok(())
    }

    /// A subagent repeats its task, and a fork its original's turns.
    fn is_barred(&self, found: &Found) -> Result<bool, StoreError> {
        let harness = found.connector.id();
        if let Some((parent, relation)) = found.session.parent() {
            let is_parent_barred =
                self.barred.contains(&SessionId::of(harness, parent)) || self.known.bars(harness, parent)?;
            let is_captured_fork =
                relation == Relation::Fork && self.known.session(harness, &found.session.key)?.is_stored();
            if is_parent_barred && !is_captured_fork {
                return Ok(true);
            }
        }
        let cwd = &found.session.cwd;
        let is_live_check = cwd.iter().any(|name| name.to_string_lossy().starts_with(live::FOLDER_PREFIX));
        Ok(!cwd.is_absolute() || is_live_check || self.known.bars(harness, &found.session.key)?)
    }

    fn project_of(&mut self, found: &Found) -> Result<Option<Project>, StoreError> {
        let session = &found.session;
        let evidence = found.evidence();
        if let Some(project) = self.projects.get(&evidence) {
            return Ok(project.clone());
        }
        let project = self.finder.project_of(session)?;
        let project = if self.excludes(&session.cwd, &project)? { None } else { Some(project) };
        self.projects.insert(evidence, project.clone());
        Ok(project)
    }

    fn excludes(&self, folder: &Path, project: &Project) -> Result<bool, StoreError> {
        self.finder.excludes(&self.signet.config().capture.exclude, folder, project)
    }
}
