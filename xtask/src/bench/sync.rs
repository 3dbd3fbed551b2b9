//! `signet sync`, on the machine that has the memories and on one that has none.

use anyhow::{Result, ensure};

use super::corpus::Corpus;
use super::measure::{Cases, print_once};
use super::user::User;

pub fn time(cases: &Cases, user: &User) -> Result<()> {
    if !cases.wants("sync") {
        return Ok(());
    }
    let (folder, other_home) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let join = ["sync", &folder.path().to_string_lossy()].map(str::to_owned);
    let join = join.each_ref().map(String::as_str);
    let on_other_machine = |args: &[&str]| {
        let mut command = user.command(args);
        command.env("HOME", other_home.path()).current_dir(other_home.path());
        super::measure::process(command, "")
    };
    print_once("sync, the first", &user.run(&join, "")?);
    print_once("sync, the first on an empty machine", &on_other_machine(&join)?);
    user.run(&["sync"], "")?;
    on_other_machine(&["sync"])?;

    let mut corpus = Corpus::new(5);
    cases.time("sync, nothing new", |_| user.run(&["sync"], ""))?;
    cases.time("sync, one change here", |_| {
        user.run(&["remember", &corpus.note()], "")?;
        user.run(&["sync"], "")
    })?;
    cases.time("sync, one change there", |_| {
        on_other_machine(&["remember", "--global", &corpus.note()])?;
        on_other_machine(&["sync"])?;
        let sample = user.run(&["sync"], "")?;
        ensure!(sample.printed != "Nothing was new.\n".len(), "the change did not arrive");
        Ok(sample)
    })?;
    user.run(&["sync", "--stop"], "").map(drop)
}
