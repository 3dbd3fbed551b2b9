//! What the plugin adds to a whole turn. Only `cargo xtask e2e --timing` runs this, and it prints
//! the times without judging them.

use std::time::Instant;

use crate::rig::{Harness, User};

const TURNS: usize = 11;

pub fn timing_of_a_turn(harness: Harness) {
    let (bare, connected) = (User::new(), User::new());
    connected.write_long_identity();
    connected.install();
    let time = |user: &User, briefings| {
        let start = Instant::now();
        user.start(harness, "How do we deploy the payments service?", [])[0]
            .assert_count("[signet active]", briefings);
        start.elapsed().as_secs_f64() * 1e3
    };
    // The two take turns, so that both meet the same load. The first pair fills caches.
    let pairs: Vec<_> = (0..=TURNS).map(|_| (time(&bare, 0), time(&connected, 1))).skip(1).collect();
    let summary = |of: fn(&(f64, f64)) -> f64| {
        let mut times: Vec<_> = pairs.iter().map(of).collect();
        times.sort_by(f64::total_cmp);
        format!("{:.0} ms (p95 {:.0})", times[TURNS / 2], times[TURNS * 95 / 100])
    };
    let (without, with, added) = (summary(|it| it.0), summary(|it| it.1), summary(|it| it.1 - it.0));
    println!("\n{}: a turn takes {without} without Signet and {with} with it, adding {added}", harness.id());
}
