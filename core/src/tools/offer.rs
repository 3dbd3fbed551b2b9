//! Which tools a session has, and calling one of them.

use serde_json::{Map, Value};
use signet_harness::hint::{closest, did_you_mean};
use signet_harness::{Role, injected, text};
use signet_store::Caller;

use super::environment;
use super::table::{self, TABLE};
use super::tool::{Call, Tool};
use crate::agents::{self, Agent};
use crate::callers;
use crate::config::{Config, Scoped};
use crate::prompt::{Registry, Scope, ToolOrder, ToolSchema, Tools};
use crate::signet::Signet;

/// The tools that a session is offered and may call.
pub struct Offer {
    /// In order.
    pub tools: Vec<&'static Tool>,
    /// What is wrong with the settings for tools.
    pub faults: Vec<String>,
}

impl Offer {
    pub fn for_caller(signet: &Signet, caller: &Caller) -> Self {
        let agents = agents::list(&signet.store).unwrap_or_default();
        Self::new(signet.config(), &callers::settings(signet, caller), caller.role, &agents)
    }

    pub(crate) fn new(config: &Config, settings: &Scoped, role: Role, agents: &[Agent]) -> Self {
        let hidden = settings.get(|prompt| prompt.hidden_tools.as_ref()).cloned().unwrap_or_default();
        let mut allowed: Vec<_> = if role <= Role::Worker { TABLE.iter().collect() } else { Vec::new() };
        if role != Role::Lead || agents.is_empty() {
            allowed.retain(|tool| !tool.dispatches);
        }
        if let Some(names) = perhaps_hidden(config, settings, &hidden) {
            allowed.retain(|tool| !tool.runs_commands() && !names.contains(&tool.name));
        }

        let mut faults = Vec::new();
        let known_names: Vec<String> = TABLE.iter().map(|tool| tool.name.into()).collect();
        let configured =
            settings.get(|prompt| prompt.tool_order.as_ref()).map(|names| ToolOrder::new(names.clone()));
        let order = configured.and_then(|order| order.map_err(|fault| faults.push(fault.to_string())).ok());

        // The engine orders and hides by name, and deriving the schemas would slow every hook.
        let name_only = |tool: &Tool| ToolSchema { name: tool.name.into(), ..ToolSchema::default() };
        let mut registry = Registry::default();
        registry.order_tools(Scope::Global, order.unwrap_or_else(|| ToolOrder::first(known_names.clone())));
        registry.hide_tools(Scope::Global, hidden);
        let registered = registry.tools(
            Scope::Global,
            Tools { schemas: allowed.into_iter().map(name_only).collect(), known_names },
        );
        faults.extend(registered.err().map(|fault| fault.to_string()));
        let assembly = registry.assemble(&settings.target);
        faults.extend(assembly.faults.iter().map(ToString::to_string));
        Self { tools: assembly.tools.iter().filter_map(|tool| table::find(&tool.name)).collect(), faults }
    }

    /// `method` is what search goes by here.
    pub fn schemas(&self, method: &str) -> Vec<ToolSchema> {
        self.tools.iter().map(|tool| tool.schema(method)).collect()
    }
}

/// The tools as a tool server lists them for this call's session.
pub fn listing(call: &Call, method: &str) -> Vec<ToolSchema> {
    let mut schemas = Offer::for_caller(call.signet, call.caller).schemas(method);
    if let Some(warning) = environment::warning(call.signet, call.caller)
        && let Some(exec) = schemas.iter_mut().find(|schema| schema.name == "secret_exec")
    {
        exec.description = format!("{} {warning}", exec.description);
    }
    schemas
}

/// Runs a tool, if this session is offered it. Both the answer and a failure are text for the model.
pub fn call(call: &Call, name: &str, arguments: Map<String, Value>) -> Result<String, String> {
    let plain = |text: String| call.signet.harnesses.escape_markers(injected::quote(&text));
    let offered = Offer::for_caller(call.signet, call.caller).tools;
    let Some(tool) = offered.iter().find(|tool| tool.name == name) else {
        let suggestion = did_you_mean(name, offered.iter().map(|tool| tool.name));
        return Err(plain(format!("this session has no tool `{}`{suggestion}", text::one_line(name, 80))));
    };
    tool.run(call, arguments).map(plain).map_err(|error| plain(error.to_string()))
}

/// If `hidden` may not be all that the user meant to hide, the other tools that they seem to have meant.
fn perhaps_hidden(config: &Config, settings: &Scoped, hidden: &[String]) -> Option<Vec<&'static str>> {
    let mut written: Vec<_> = hidden.iter().filter(|name| table::find(name).is_none()).cloned().collect();
    if settings.is_agent_type_unknown {
        written.extend(config.tools_hidden_from_any_agent());
    }
    match config.lost_hidden_tools() {
        Some(names) => written.extend_from_slice(names),
        None if written.is_empty() => return None,
        None => {}
    }
    let known = || TABLE.iter().map(|tool| tool.name);
    // Harnesses show a tool's name after a prefix, such as `mcp__signet__`.
    let meant = |name: &String| known().find(|tool| name.ends_with(tool)).or_else(|| closest(name, known()));
    Some(written.iter().filter_map(meant).collect())
}
