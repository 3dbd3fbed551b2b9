//! The engine's rules, one test each. `docs/prompt-engine.md` says where and why they differ from dsh's.

use std::cell::Cell;

use proptest::prelude::*;

use super::*;

fn global(sections: Vec<Section>) -> Registry {
    let mut registry = Registry::default();
    for section in sections {
        registry.section(Scope::Global, section).unwrap();
    }
    registry
}

fn text(registry: &Registry) -> String {
    registry.assemble(&Target::default()).text()
}

fn faults(registry: &Registry, target: &Target) -> Vec<String> {
    registry.assemble(target).faults.iter().map(Fault::to_string).collect()
}

fn codex() -> Scope {
    Scope::Harness("codex".into())
}

fn reviewer() -> Scope {
    Scope::Agent("reviewer".into())
}

fn counting<'a>(calls: &'a Cell<u32>, text: &'a str) -> Source<'a> {
    Source::provider(move |_| {
        calls.set(calls.get() + 1);
        Ok(text.into())
    })
}

#[track_caller]
fn check_template(template: &str, expected: Result<&str, &str>) {
    let mut registry = global(vec![Section::new("s", 0.0, template)]);
    for (name, value) in [("team", "red"), ("blank", ""), ("nested", "{{team}}"), ("open", "{{")] {
        registry.variable(Scope::Global, name, value).unwrap();
    }
    registry.computed_variable(Scope::Global, "unset", |_| Ok(None)).unwrap();
    let assembly = registry.assemble(&Target::default());
    let result = assembly.faults.first().map_or(Ok(assembly.text()), |fault| Err(fault.problem.to_string()));
    assert_eq!(result, expected.map(String::from).map_err(String::from));
}

#[test]
fn references_are_replaced_once() {
    check_template("{{team}}/{{ team }}/{{team  }}", Ok("red/red/red"));
    check_template("{{{team}}}", Ok("{red}"));
    check_template("<{{blank}}>", Ok("<>"));
    check_template("{{nested}}", Ok("{{team}}"));
    check_template("{{open}}team}}", Ok("{{team}}"));
    check_template("`\\{{team}}`", Ok("`\\red`"));
}

#[test]
fn other_braces_are_text() {
    for plain in
        ["{{}}", "{{Team}}", "{{a.b}}", "{{team\n}}", "${{ github.sha }}", r#"{"a":{"b":1}}"#, "{{team}"]
    {
        check_template(plain, Ok(plain));
    }
}

#[test]
fn a_bad_reference_names_the_first_variable_at_fault() {
    check_template("{{taem}} {{other}}", Err("unknown variable `taem`; did you mean `team`?"));
    check_template("{{unset}}", Err("variable `unset` has no value"));
}

#[test]
fn braces_do_not_pair_across_sections_and_raw_text_is_left_alone() {
    let sections = vec![
        Section::new("a", 0.0, "{{x"),
        Section::new("b", 1.0, "}}"),
        Section::new("c", 2.0, "{{x}}").raw(),
    ];
    assert_eq!(text(&global(sections)), "{{x\n\n}}\n\n{{x}}");
}

#[test]
fn sections_ascend_with_ties_as_registered_and_only_empty_ones_dropped() {
    let sections =
        [("late", 2.5, "late\n"), ("z", 0.0, "zero"), ("Z", -0.0, " "), ("none", 1.0, ""), ("a", -9.0, "a")];
    let registry = global(sections.map(|(name, order, text)| Section::new(name, order, text)).into());
    assert_eq!(text(&registry), "a\n\nzero\n\n \n\nlate\n");
    assert_eq!(text(&Registry::default()), "");
}

#[test]
fn ties_go_by_scope_before_the_time_of_registration() {
    let mut registry = Registry::default();
    for (scope, name) in [(reviewer(), "agent"), (codex(), "harness"), (Scope::Global, "global")] {
        registry.section(scope, Section::new(name, 0.0, name)).unwrap();
    }
    assert_eq!(registry.assemble(&Target::new([reviewer(), codex()])).text(), "global\n\nharness\n\nagent");
}

#[test]
fn bad_registrations_are_refused_and_change_nothing() {
    let mut registry = global(vec![Section::new("x", 0.0, "first")]);
    let refusals = [
        registry.section(Scope::Global, Section::new("x", 1.0, "second")),
        registry.section(Scope::Global, Section::new("y", f64::NAN, "y")),
        registry.context(Scope::Global, Section::new("y", f64::INFINITY, "y")),
        registry.variable(Scope::Global, "Upper", ""),
    ];
    insta::assert_snapshot!(refusals.map(|refusal| refusal.unwrap_err().to_string()).join("\n"), @r"
    section `x` is defined twice in the global scope
    the order of section `y` is not a finite number
    the order of context `y` is not a finite number
    `Upper` cannot name a variable: use a lower-case letter, then lower-case letters, digits and `_`
    ");
    registry.context(Scope::Global, Section::new("x", 0.0, "its own namespace")).unwrap();
    registry.variable(Scope::Global, "x", "and another").unwrap();
    assert_eq!(text(&registry), "first");
}

#[test]
fn a_shadow_replaces_the_entry_but_keeps_its_place_among_ties() {
    let calls = Cell::new(0);
    let mut registry =
        global(vec![Section::new("a", 0.0, counting(&calls, "a")).complete(), Section::new("b", 0.0, "b")]);
    registry.section(codex(), Section::new("a", 0.0, "harness a")).unwrap();
    registry.section(reviewer(), Section::new("a", 0.0, "")).unwrap();
    assert_eq!(registry.assemble(&Target::new([codex()])).text(), "harness a\n\nb");
    assert_eq!(registry.assemble(&Target::new([reviewer(), codex()])).text(), "b");
    assert_eq!(calls.get(), 0);
    assert_eq!((text(&registry), text(&registry), calls.get()), ("a".into(), "a".into(), 2));
}

#[test]
fn variables_are_evaluated_once_and_only_when_used() {
    let calls = Cell::new(0);
    let mut registry = global(vec![Section::new("s", 0.0, "{{n}}{{n}}")]);
    registry.computed_variable(Scope::Global, "unused", |_| panic!("evaluated")).unwrap();
    registry
        .computed_variable(Scope::Global, "n", |_| Ok(Some(calls.replace(calls.get() + 1).to_string())))
        .unwrap();
    registry.computed_variable(codex(), "n", |_| Ok(None)).unwrap();
    assert_eq!((text(&registry), text(&registry)), ("00".into(), "11".into()));
    assert_eq!(faults(&registry, &Target::new([codex()])), ["section `s`: variable `n` has no value"]);
}

#[test]
fn a_broken_section_is_named_and_the_rest_delivered() {
    let failing = Source::provider(|_| Err("no such file".into()));
    let registry = global(vec![
        Section::new("late", 2.0, failing).origin("agent.yaml"),
        Section::new("fine", 1.0, "fine"),
        Section::new("early", 0.0, "{{zzz}}").complete(),
    ]);
    assert_eq!(text(&registry), "fine");
    assert_eq!(
        faults(&registry, &Target::default()),
        ["section `early`: unknown variable `zzz`", "section `late` (agent.yaml): no such file"]
    );
}

#[test]
fn a_complete_section_stands_alone_whatever_listeners_do() {
    let mut registry = global(vec![
        Section::new("other", 0.0, "{{zzz}}"),
        Section::new("all", 1.0, "only {{x}}").complete(),
    ]);
    registry.variable(Scope::Global, "x", "this").unwrap();
    registry.context(Scope::Global, Section::new("c", 0.0, "context")).unwrap();
    registry.listen(Scope::Global, "meddler", |assembly, _| {
        assembly.sections.clear();
        assembly.contexts[0].text += " edited";
        Ok(())
    });
    let assembly = registry.assemble(&Target::default());
    assert_eq!((assembly.text(), assembly.snapshot()), ("only this".into(), "c: context edited".into()));
    assert_eq!(assembly.faults, []);
    assert_eq!(text(&global(vec![Section::new("x", 0.0, "x"), Section::new("y", 1.0, "").complete()])), "");
}

#[test]
fn two_complete_sections_are_an_error_naming_both() {
    let registry =
        global(vec![Section::new("b", 1.0, "").complete(), Section::new("a", 0.0, "a").complete()]);
    assert_eq!(
        faults(&registry, &Target::default()),
        ["section `b`: it is complete, and so is `a`; only one section can be"]
    );
}

#[test]
fn contexts_stay_out_of_the_prompt_and_suppressors_stack() {
    let calls = Cell::new(0);
    let mut registry = Registry::default();
    registry.context(Scope::Global, Section::new("b", 1.0, counting(&calls, "b"))).unwrap();
    registry.context(Scope::Global, Section::new("a", 0.0, "a")).unwrap();
    registry.listen(Scope::Global, "adder", |assembly, _| {
        assembly.contexts.push(Part::new("c", 0.0, "", "c".into()));
        Ok(())
    });
    let target = Target::new([codex()]);
    for suppressor in [registry.suppress_contexts(codex()), registry.suppress_contexts(Scope::Global)] {
        assert_eq!((registry.assemble(&target).snapshot(), calls.get()), (String::new(), 0));
        registry.withdraw(suppressor);
    }
    let assembly = registry.assemble(&target);
    assert_eq!((assembly.text(), assembly.snapshot()), (String::new(), "a: a\n\nb: b\n\nc: c".into()));
}

#[test]
fn a_snapshot_is_sent_when_it_changes_empties_or_was_dropped() {
    let sent = |steps: &[&str], kept| {
        let mut seen = Seen::Never;
        let step = |snapshot: &&str| {
            if *snapshot == "compact" {
                seen.compacted();
                return '|';
            }
            seen.update(snapshot, kept)
                .map_or('.', |message| message.chars().last().filter(|c| *c != '.').unwrap_or('0'))
        };
        steps.iter().map(step).collect::<String>()
    };
    assert_eq!(
        sent(&["", "compact", "", "a", "a", "b", "compact", "b", "", "", "compact", ""], true),
        ".|.a.b|b0.|0"
    );
    assert_eq!(sent(&["", "a", "a", "", ""], false), ".aa0.");
}

fn tools(names: &[&str]) -> Tools {
    let schema = |name: &&str| ToolSchema {
        name: (*name).into(),
        description: String::new(),
        parameters: serde_json::Value::Null,
        guidance: None,
    };
    Tools { schemas: names.iter().map(schema).collect(), known_names: vec!["elsewhere".into()] }
}

fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| (*name).into()).collect()
}

#[test]
fn tools_go_by_name_unless_ordered_and_hidden_ones_go() {
    let mut registry = Registry::default();
    registry.tools(Scope::Global, tools(&["b2", "b10", "_a", "Z", "secret"])).unwrap();
    registry.tools(codex(), tools(&["scoped", "Z"])).unwrap();
    let names = |registry: &Registry, target: Target| {
        let assembly = registry.assemble(&target);
        assert_eq!(assembly.faults, []);
        assembly.tools.into_iter().map(|tool| tool.name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names(&registry, Target::new([codex()])), "Z _a b10 b2 scoped secret");
    let order = strings(&["b2", "secret", "scoped", "elsewhere", "<unlisted-tools>", "Z"]);
    registry.order_tools(Scope::Global, ToolOrder::new(order).unwrap());
    registry.hide_tools(Scope::Global, strings(&["secret"]));
    assert_eq!(names(&registry, Target::default()), "b2 _a b10 Z");
}

#[test]
fn bad_tool_settings_are_errors() {
    assert_eq!(ToolOrder::new(Vec::new()).unwrap_err(), RegisterError::NoPlaceForUnlisted);
    assert_eq!(ToolOrder::new(strings(&["a", "a"])).unwrap_err(), RegisterError::OrderedTwice("a".into()));
    let mut registry = Registry::default();
    assert_eq!(
        registry.tools(Scope::Global, tools(&["<unlisted-tools>"])),
        Err(RegisterError::ReservedToolName)
    );
    registry.tools(Scope::Global, tools(&["search"])).unwrap();
    registry.order_tools(Scope::Global, ToolOrder::new(strings(&["serach", "<unlisted-tools>"])).unwrap());
    registry.hide_tools(Scope::Global, strings(&["q"]));
    insta::assert_snapshot!(faults(&registry, &Target::default()).join("\n"), @r"
    tool `serach`: `toolOrder` names it, but there is no such tool; did you mean `search`?
    tool `q`: `hiddenTools` names it, but there is no such tool
    ");
}

#[test]
fn listeners_nest_and_their_result_stands() {
    let mut registry = global(vec![Section::new("a", 0.0, "a"), Section::new("b", 1.0, "b")]);
    registry.listen(Scope::Global, "outer", |assembly, next| {
        assembly.sections[0].text += "1";
        next(assembly);
        assembly.sections.reverse();
        Ok(())
    });
    registry.listen(Scope::Global, "failing", |assembly, _| {
        assembly.sections.clear();
        Err("crashed".into())
    });
    registry.listen(codex(), "last word", |assembly, _| {
        assembly.sections[0].text += "{{2}}";
        Ok(())
    });
    registry.listen(Scope::Global, "inner", |assembly, _| {
        assembly.sections[0].text += "3";
        Ok(())
    });
    assert_eq!((text(&registry), text(&registry)), ("b\n\na13".into(), "b\n\na13".into()));
    assert_eq!(registry.assemble(&Target::new([codex()])).text(), "b\n\na1{{2}}");
    assert_eq!(faults(&registry, &Target::default()), ["rewrite `failing`: crashed"]);
}

#[test]
fn each_registration_and_withdrawal_is_announced_once() {
    let changes = Cell::new(0);
    let mut registry = Registry::default();
    registry.on_change(|| changes.set(changes.get() + 1));
    let registrations = [
        registry.section(codex(), Section::new("s", 0.0, "s")).unwrap(),
        registry.context(codex(), Section::new("c", 0.0, "c")).unwrap(),
        registry.variable(codex(), "v", "v").unwrap(),
        registry.tools(codex(), tools(&["t"])).unwrap(),
        registry.suppress_contexts(codex()),
    ];
    registry.variable(codex(), "v", "again").unwrap_err();
    registry.assemble(&Target::new([codex()]));
    assert_eq!(changes.get(), 5);
    registrations.iter().chain(&registrations).for_each(|registration| registry.withdraw(*registration));
    assert_eq!((changes.get(), registry.assemble(&Target::new([codex()])).text()), (10, String::new()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn rendering_replaces_references_and_nothing_else(text in r"(\{|\}|\{\{|\}\}|a|B|é|\.|\n){0,40}") {
        let rendered = Template::parse(text.clone()).render(|name| Ok::<_, ()>(&*format!("{{{{{name}}}}}").leak()));
        prop_assert_eq!(rendered, Ok(text));
    }

    #[test]
    fn a_fitted_prompt_is_within_its_total_and_keeps_what_never_gives_way(
        bodies in prop::collection::vec(("[a-z😀 \n]{1,900}", any::<bool>(), 0..4u8), 0..12),
        total in 600..5000usize,
    ) {
        let mut registry = global(vec![Section::new("system", -1.0, "always")]);
        for (at, (body, framed, turn)) in bodies.into_iter().enumerate() {
            let section = Section::new(format!("s{at}"), 0.0, body).gives_way(turn).budget(700).rest("a file");
            registry.section(Scope::Global, if framed { section.quoted() } else { section }).unwrap();
        }
        let mut assembly = registry.assemble(&Target::default());
        assembly.fit(total);
        let fitted = assembly.text();
        prop_assert!(fitted.starts_with("always") && signet_harness::text::chars(&fitted) <= total);
        prop_assert_eq!(fitted.matches("<signet-").count(), fitted.matches("</signet-").count());
        assembly.fit_whole(total);
        prop_assert!(signet_harness::text::utf16_units(&assembly.text()) <= total);
    }
}
