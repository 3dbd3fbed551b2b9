//! A workspace's store at one moment, which is opened on first use.

use std::cell::{Cell, OnceCell, RefCell};
use std::time::Duration;

use indexmap::IndexSet;
use rusqlite::Connection;
use signet_harness::Clock;

use crate::database::{self, Database};
use crate::error::StoreError;
use crate::layout::Layout;

/// How long a command waits for another process's lock.
const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Store {
    pub layout: Layout,
    pub clock: Clock,
    timeout: Cell<Duration>,
    database: OnceCell<Database>,
    warnings: RefCell<IndexSet<String>>,
}

impl Store {
    pub fn new(layout: Layout, clock: Clock) -> Self {
        Self {
            layout,
            clock,
            timeout: Cell::new(TIMEOUT),
            database: OnceCell::new(),
            warnings: RefCell::default(),
        }
    }

    /// For hooks, which cannot wait as long as commands. Call it before the store is used.
    pub fn set_timeout(&self, timeout: Duration) {
        self.timeout.set(timeout);
    }

    /// Runs `work` with at most this wait for a lock, for what is not worth keeping anyone waiting.
    pub fn without_waiting_over<T, E: From<StoreError>>(
        &self,
        wait: Duration,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let (database, usual) = (self.open()?, self.timeout());
        database.db.busy_timeout(wait.min(usual)).map_err(StoreError::from)?;
        let result = work();
        database.db.busy_timeout(usual).map_err(StoreError::from)?;
        result
    }

    /// Whether anything has been stored yet. Fails if what is there cannot be opened.
    pub fn exists(&self) -> Result<bool, StoreError> {
        Ok(self.existing()?.is_some())
    }

    /// Whether the user erased the memory or the session with this id.
    pub fn was_erased(&self, id: &str) -> Result<bool, StoreError> {
        self.existing()?.map_or(Ok(false), |database| database.was_erased(id))
    }

    /// What is wrong with the file, if anything. It reads all of it.
    pub fn damage(&self) -> Result<Option<String>, StoreError> {
        self.existing()?.map_or(Ok(None), Database::damage)
    }

    /// What has gone wrong so far without failing anything.
    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take().into_iter().collect()
    }

    pub(crate) fn warn(&self, warning: String) {
        self.warnings.borrow_mut().insert(warning);
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout.get()
    }

    /// The database, created if there is none.
    pub(crate) fn open(&self) -> Result<&Database, StoreError> {
        if let Some(database) = self.database.get() {
            return Ok(database);
        }
        // One that would not open is tried again when next asked for, but not waited for again.
        let database = Database::open(&self.layout, self.timeout(), self.clock.now())
            .inspect_err(|_| self.timeout.set(Duration::ZERO))?;
        Ok(self.database.get_or_init(|| database))
    }

    /// The database, for those who only read and so should create nothing.
    pub(crate) fn existing(&self) -> Result<Option<&Database>, StoreError> {
        if self.database.get().is_some()
            || self.layout.store_file().exists()
            || database::has_existed(&self.layout)
        {
            self.open().map(Some)
        } else {
            Ok(None)
        }
    }

    /// The database, if this process has used it.
    pub(crate) fn opened(&self) -> Option<&Database> {
        self.database.get()
    }

    /// Runs `work` on one state of the store. With no store, the answer is the empty one.
    pub(crate) fn read<T: Default>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        match self.existing()? {
            Some(database) => database.read(work),
            None => Ok(T::default()),
        }
    }

    /// The result of writing a file that derives from the store. A failure there must not undo the
    /// change to the store, so it becomes a warning.
    pub(crate) fn derived<T>(&self, written: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
        match written {
            Err(StoreError::Io(error)) => {
                self.warn(format!("a file that follows the store is out of date: {error}"));
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}
