//! Getting and using a model. These are toys; `core/model/tests` and `cargo xtask recall` test the real ones.

mod changing;
mod download;
mod embedding;
mod toy;

use toy::{Hub, Toy};

use crate::support::{Output, Sandbox};

impl Sandbox {
    fn choose_model(&self, name: &str) {
        self.write(".agents/agent.yaml", format!("recall: {{model: {name}}}"));
    }

    /// Puts the model in a folder of that name, chooses it, and embeds everything.
    fn use_model(&self, folder: &str, toy: &Toy) {
        toy.write(self, folder);
        self.choose_model(&format!("~/{folder}"));
        self.ok(&["memory", "reindex"]);
    }

    fn reindex_from(&self, hub: &Hub, variables: &[(&str, &str)]) -> Output {
        let mut command = self.command(&["memory", "reindex"]);
        command.env("HF_ENDPOINT", hub.url()).envs(variables.iter().copied());
        let output = self.finish(command, "");
        Output { stderr: output.stderr.replace(&hub.url(), "[HUB]"), ..output }
    }

    /// What doctor says of the model.
    fn doctor_on_model(&self) -> String {
        let report = self.run(&["doctor"]).stdout;
        report.lines().filter(|line| line.contains("model")).collect::<Vec<_>>().join("\n")
    }

    fn count(&self, table: &str) -> u32 {
        self.store().query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }
}

/// Two memories, of which `car` finds one by meaning and neither by keywords.
fn two_memories() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import(["my automobile", "some tea"]);
    sandbox
}
