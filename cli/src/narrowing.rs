//! Which memories to list or search, as the commands and the dashboard are asked for it.

use signet_core::Signet;
use signet_store::memory::{self, DayBound, Filter};

use crate::failure::Outcome;

#[derive(Default, clap::Args, serde::Deserialize)]
#[serde(default)]
pub struct Narrowing {
    /// Only memories of this type
    #[arg(long = "type", short = 't', value_name = "TYPE")]
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Only memories with all of these tags, separated by commas
    #[arg(long)]
    tags: Option<String>,
    /// Only from this origin: user, or a harness
    #[arg(long)]
    who: Option<String>,
    /// Only from this date or time on
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only up to this date or time
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// Only pinned memories
    #[arg(long)]
    pinned: bool,
    /// Only memories at least this important
    #[arg(long, value_name = "N")]
    importance_min: Option<f64>,
}

impl Narrowing {
    pub fn filter(self, signet: &Signet) -> Outcome<Filter> {
        let Self { kind, tags, who, since, until, pinned, importance_min } = self;
        let moment = |time: Option<String>, bound| {
            time.map(|time| memory::moment(&signet.host.clock, &time, bound)).transpose()
        };
        let (since, until) = (moment(since, DayBound::Start)?, moment(until, DayBound::End)?);
        let tags = memory::split_tags(&tags.unwrap_or_default());
        Ok(Filter { kind, tags, who, since, until, pinned, importance_min, ..Filter::default() })
    }
}
