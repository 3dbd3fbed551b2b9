//! Assembling and rendering in process: sections of 400 characters with two variables each.

use std::error::Error;
use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use signet_core::prompt::{Registry, Scope, Section, Target};

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = std::io::stdout();
    writeln!(out, "| Sections | Median | For each |\n|---|---|---|")?;
    for count in [10, 100, 1_000, 10_000] {
        let mut registry = Registry::default();
        registry.variable(Scope::Global, "model", "a-large-model")?;
        registry.variable(Scope::Global, "cwd", "/code/app")?;
        let text = format!("{0}{{{{model}}}}{0}{{{{cwd}}}}{0}", "word and".repeat(16));
        for at in 0..count {
            let order = f64::from(at * 37 % 101);
            registry.section(Scope::Global, Section::new(format!("section-{at}"), order, text.as_str()))?;
        }
        let once = |_| {
            let started = Instant::now();
            black_box(registry.assemble(&Target::default()).text());
            started.elapsed()
        };
        let mut times: Vec<_> = (0..2_000_000 / count).map(once).collect();
        times.sort();
        let median = times[times.len() / 2];
        writeln!(out, "| {count} | {median:.1?} | {:.0?} |", median / count)?;
    }
    Ok(())
}
