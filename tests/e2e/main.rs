//! The real harnesses against a recording mock model. `cargo xtask e2e` installs them and runs this.
//!
//! A harness that drops a briefing still exits 0, so every test asserts on what the model received.
#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::print_stdout, clippy::print_stderr)]

mod rig;
mod scenarios;
#[allow(dead_code, unused_imports, reason = "shared with the other black-box tests")]
#[path = "../support/mod.rs"]
mod support;

/// A module of tests for each harness: the scenarios that all share, then its own.
macro_rules! tests {
    (@each $harness:ident [$($file:ident::$scenario:ident),* $(,)?]) => {
        $(#[test]
        #[ignore = "needs the real harness: run `cargo xtask e2e`"]
        fn $scenario() {
            crate::scenarios::$file::$scenario(crate::rig::Harness::$harness);
        })*
    };
    ($shared:tt $($module:ident: $harness:ident $own:tt)*) => {
        $(mod $module {
            tests!(@each $harness $shared);
            tests!(@each $harness $own);
        })*

        /// Each module's name, and its harness.
        const MODULES: &[(&str, rig::Harness)] = &[$((stringify!($module), rig::Harness::$harness)),*];
    };
}

tests! {
    [
        agents::run_and_dispatch_reach_the_harness,
        agents::the_dispatch_tool_is_no_easier_to_use_than_the_shell,
        briefing::a_session_is_briefed_once_throughout,
        briefing::the_terminal_interface_is_briefed_and_captured,
        catch_up::a_turn_that_meets_a_locked_store_arrives_later,
        hand_off::work_that_meets_the_usage_limit_is_carried_on_in_another_harness,
        history::what_was_said_before_install_is_imported_once,
        install::a_package_that_is_gone_still_briefs,
        install::the_users_own_instructions_arrive_once,
        install::relocated_folders_are_followed,
        install::the_plugin_comes_and_goes_without_harm,
        live::doctor_proves_delivery_and_sees_what_breaks_it,
        memory::memories_and_sessions_reach_the_next_harness,
        memory::what_is_injected_is_never_captured,
        secrets::a_secret_is_no_easier_to_use_than_the_shell,
        timing::timing_of_a_turn,
        upgrade::nothing_is_doubled_after_moving_over,
    ]
    claude_code: ClaudeCode [
        briefing::a_subagent_has_one_briefing,
        briefing::the_command_hook_stands_in_for_the_module,
        catch_up::a_turn_that_meets_the_usage_limit_is_in_the_others_briefing,
        hand_off::a_run_passes_on_arguments_and_resumes_no_heartbeat,
        history::its_own_memory_reaches_codex_from_any_folder_of_the_repository,
        install::a_linked_skills_folder_is_left_alone,
        live::doctor_is_not_led_to_another_model_by_a_wrapper,
        memory::a_fork_is_briefed_once_and_repeats_no_turn,
        memory::an_unfinished_turn_is_in_the_next_briefing,
        memory::a_memory_stored_after_a_clear_links_to_the_new_session,
        memory::twenty_sessions_add_only_what_was_said,
    ]
    codex: Codex [
        agents::a_dispatch_leaves_the_sandbox_by_the_tool_once_approved,
        briefing::a_subagent_has_one_briefing,
        briefing::a_session_from_before_install_is_briefed_once,
        briefing::a_session_from_before_install_that_compacts_on_resume_is_briefed_once,
        briefing::a_subagent_with_no_history_is_briefed_as_a_worker,
        catch_up::a_turn_that_meets_the_usage_limit_is_in_the_others_briefing,
        hand_off::a_run_passes_on_arguments_and_resumes_no_heartbeat,
        live::doctor_sees_what_arrives_twice,
        memory::a_memory_is_corrected_and_forgotten_unasked,
        memory::a_sandboxed_command_in_a_subfolder_hides_no_memory,
        memory::an_unfinished_turn_is_in_the_next_briefing,
        memory::a_fork_is_briefed_once_and_repeats_no_turn,
        secrets::an_approved_command_has_the_shells_selectors,
    ]
    oh_my_pi: OhMyPi [
        briefing::a_subagent_has_one_briefing,
        history::a_session_copied_from_claude_code_is_not_doubled,
    ]
    openclaw: OpenClaw [
        gateway::a_gateway_tells_its_owner_from_guests,
        history::an_import_after_a_resumed_turn_puts_the_earlier_one_first,
        history::an_import_takes_the_owners_turns_alone,
        install::a_shared_workspace_gets_linked_instructions_once,
        install::a_shared_workspace_keeps_its_identity_without_the_executable,
    ]
    opencode: OpenCode [
        briefing::a_subagent_has_one_briefing,
        history::an_import_after_a_resumed_turn_puts_the_earlier_one_first,
        memory::a_fork_is_briefed_once_and_repeats_no_turn,
        opencode_2::a_second_folder_of_settings_has_one_plugin,
        opencode_2::second_line_carries_on_a_session_of_the_first_without_doubling_it,
        opencode_2::second_line_keeps_projects_and_roles_apart_in_its_service,
        opencode_2::second_line_withdraws_what_is_undone,
    ]
    pi: Pi [
        hand_off::work_of_another_harness_is_carried_on,
        memory::a_fork_is_briefed_once_and_repeats_no_turn,
        pi::a_branch_that_is_left_is_withdrawn,
        pi::a_command_runs_once_the_user_has_seen_and_approved_it,
        pi::a_compaction_within_a_turn_builds_the_briefing_anew,
        pi::an_extension_that_replaces_the_prompt_costs_no_briefing,
        pi::one_id_in_two_projects_is_two_sessions,
        pi::skills_files_and_scripts_leave_only_what_was_typed_and_done,
    ]
}

#[test]
fn every_harness_is_driven_and_tested() {
    let driven = rig::Harness::ALL.map(rig::Harness::id);
    support::assert_every_harness_is_in("`Harness::ALL` in `tests/e2e/rig/harness.rs`", &driven);
    let tested: Vec<_> = MODULES.iter().map(|(_, harness)| harness.id()).collect();
    support::assert_every_harness_is_in("`tests!` in `tests/e2e/main.rs`", &tested);
    for (module, harness) in MODULES {
        assert_eq!(*module, harness.id().replace('-', "_"), "`cargo xtask e2e` finds a module by this name");
    }
}
