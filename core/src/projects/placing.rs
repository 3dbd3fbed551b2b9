//! Finding the project for a folder that is new or has changed, and saving what was learned.

use std::path::Path;

use signet_store::project::{Arrival, Checkout, Examined, Sighting};
use signet_store::{CheckoutNumber, Project, StoreError, checkouts};

use super::finder::{Finder, Relatives};
use super::git::{self, NoAnswer};
use super::rules::{self, Examination, Verdict};
use super::site::{self, Site};

impl Finder<'_> {
    /// A plain folder is known by its path. It gets a row once something is stored in it.
    pub(super) fn place_plain_folder(
        &self,
        site: &Site,
        current: Option<&Checkout>,
    ) -> Result<Project, StoreError> {
        let seen = as_seen(site, Examined::Fully);
        let mut replaces = Vec::new();
        match current {
            Some(known) if known.git_dir.is_some() => replaces.extend(known.number),
            // The folder was made anew. Its project stays only if the old one is not lying beside it.
            Some(known) => {
                match known.disk_id.as_ref().and_then(|id| site::sibling_with_id(&site.folder, id)) {
                    Some(folder) if folder != site.folder => {
                        drop(self.record(Checkout { folder, ..known.clone() }, Vec::new()))
                    }
                    _ => return Ok(self.record(continued(seen, known), Vec::new())),
                }
            }
            None => {}
        }
        let checkout = Checkout { project: checkouts::unused_id(self.store, &site.folder)?, ..seen };
        Ok(checkouts::put_off(Sighting { checkout, replaces }))
    }

    pub(super) fn place_repository(
        &self,
        site: &Site,
        git_dir: &Path,
        current: Option<&Checkout>,
        relatives: Relatives,
    ) -> Result<Project, StoreError> {
        // Taken first, so that what changes while git runs is noticed next time.
        let (mut seen, stamp_with_branches) =
            (as_seen(site, Examined::Fully), site.stamp(Examined::BeforeFirstCommit));
        let history = match self.git.history(self.host, git_dir, &site.folder) {
            Ok(history) => history,
            Err(silence) => return self.place_without_git(site, seen, current, silence),
        };
        (seen.repository, seen.examined) = (history.repository.clone(), history.examined);
        if seen.examined == Examined::BeforeFirstCommit {
            seen.stamp = stamp_with_branches;
        }
        if relatives == Relatives::Refresh {
            self.git.with_half_the_time(|| self.refresh(&self.possible_relatives(site, &seen)?))?;
        }

        let examination =
            Examination { host: self.host, git: self.git, home: &self.home, site, git_dir, history };
        loop {
            let known = checkouts::all(self.store)?;
            let sighting = self.judge(&examination, seen.clone(), &known)?;
            if !self.saves {
                return Ok(checkouts::put_off(sighting));
            }
            if let Some(project) = checkouts::record_unless_outdated(self.store, sighting, &known) {
                return Ok(project);
            }
        }
    }

    pub(super) fn refresh(&self, checkouts: &[Checkout]) -> Result<(), StoreError> {
        for checkout in checkouts.iter().filter(|checkout| self.saves && !checkout.is_former) {
            let site = Site::of(&checkout.folder, &self.home);
            if site.is_place_of(checkout) && site.exists() {
                self.identify(&site, Relatives::Trust)?;
            }
        }
        Ok(())
    }

    pub(super) fn record(&self, checkout: Checkout, replaces: Vec<CheckoutNumber>) -> Project {
        let sighting = Sighting { checkout, replaces };
        if self.saves { checkouts::record(self.store, sighting) } else { checkouts::put_off(sighting) }
    }

    /// The likeliest come first, since time may run out among those that were never examined.
    fn possible_relatives(&self, site: &Site, seen: &Checkout) -> Result<Vec<Checkout>, StoreError> {
        let mut others = checkouts::all(self.store)?;
        others.retain(|other| !site.is_place_of(other));
        others.retain(|other| {
            !other.repository.is_known() || rules::are_related(&other.repository, &seen.repository)
        });
        let origin = seen.repository.origin.as_deref();
        others.sort_by_cached_key(|other| !git::may_have_origin(&other.folder.join(".git"), origin));
        Ok(others)
    }

    fn judge(
        &self,
        examination: &Examination,
        seen: Checkout,
        known: &[Checkout],
    ) -> Result<Sighting, StoreError> {
        let mut replaces: Vec<_> = examination.displaced(known).filter_map(|other| other.number).collect();
        let has_rows = |project: &_| checkouts::has_rows(self.store, project).unwrap_or(true);
        let checkout = match examination.verdict(known, has_rows) {
            Verdict::Stays(row, arrival) => Checkout { arrival, ..continued(seen, row) },
            Verdict::Joins { original, row } => {
                // It has come from another disk or was cloned again, unless the original has only been renamed.
                let arrival = if rules::is_present(original, &self.home) {
                    Arrival::JustJoined
                } else {
                    replaces.extend(original.number);
                    Arrival::Unconfirmed
                };
                Checkout {
                    number: row.and_then(|row| row.number),
                    project: original.project.clone(),
                    arrival,
                    ..seen
                }
            }
            Verdict::Founds { row } => {
                let project = checkouts::unused_id(self.store, &seen.folder)?;
                Checkout { number: row.and_then(|row| row.number), project, ..seen }
            }
        };
        Ok(Sighting { checkout, replaces })
    }

    /// The path decides, and what was known stays for when git answers. A hook that ran out of time leaves a
    /// repository that it cannot recognise to a later process.
    fn place_without_git(
        &self,
        site: &Site,
        seen: Checkout,
        current: Option<&Checkout>,
        silence: NoAnswer,
    ) -> Result<Project, StoreError> {
        let examined = match silence {
            NoAnswer::NotInstalled => Examined::Never,
            NoAnswer::OutOfTime => Examined::Partly,
            NoAnswer::Failed => Examined::Fully,
        };
        if silence == NoAnswer::OutOfTime && self.git.is_hurried() {
            let known = checkouts::all(self.store)?;
            if let Some(row) = known
                .iter()
                .find(|row| row.git_dir.is_some() && row.disk_id.is_some() && row.disk_id == seen.disk_id)
            {
                return Ok(self.record(
                    Checkout { repository: row.repository.clone(), examined, ..continued(seen, row) },
                    Vec::new(),
                ));
            }
            match current {
                Some(row) if row.disk_id.is_none() || row.disk_id == site::disk_id(&site.folder) => {
                    return Ok(row.project());
                }
                None if known.is_empty() => {}
                _ => return Err(StoreError::UnknownProject),
            }
        }
        let checkout = match current {
            Some(row) if silence == NoAnswer::NotInstalled => return Ok(row.project()),
            Some(row) if row.git_dir.is_some() => Checkout {
                repository: row.repository.clone(),
                disk_id: row.disk_id.clone(),
                examined,
                ..continued(seen, row)
            },
            Some(row) => Checkout { examined, ..continued(seen, row) },
            None => Checkout { project: checkouts::unused_id(self.store, &site.folder)?, examined, ..seen },
        };
        Ok(self.record(checkout, Vec::new()))
    }
}

fn as_seen(site: &Site, examined: Examined) -> Checkout {
    let Site { folder, git_dir, .. } = site.clone();
    Checkout {
        folder,
        git_dir,
        disk_id: site.disk_id(),
        stamp: site.stamp(examined),
        examined,
        ..Checkout::default()
    }
}

/// What was `seen`, in the row of the checkout that it continues.
fn continued(mut seen: Checkout, row: &Checkout) -> Checkout {
    let knows_no_main_checkout = seen.git_dir.as_ref() == Some(&seen.folder);
    if knows_no_main_checkout && seen.git_dir == row.git_dir {
        seen.folder.clone_from(&row.folder);
    }
    if seen.examined != Examined::BeforeFirstCommit && seen.repository.root_commit.is_none() {
        seen.repository.root_commit.clone_from(&row.repository.root_commit);
    }
    Checkout { number: row.number, project: row.project.clone(), arrival: row.arrival, ..seen }
}
