//! `signet mcp`: the tool table over stdio.

mod stdio;

use std::io;
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use signet_core::prompt::ToolSchema;
use signet_core::recall::Recall;
use signet_core::sync::{self, Membership, Wait};
use signet_core::tools::{self, Access, Call};
use signet_core::{Signet, callers, capture, mirror};
use signet_store::memory::snapshot;
use signet_store::sessions::Expiry;
use signet_store::tool_calls;
use tokio::sync::Notify;

use crate::failure::Outcome;
use crate::surroundings::Globals;
use crate::{compatibility, embedding};

/// How often the server looks for rows to embed, besides after each change of its own.
const ROUNDS: Duration = Duration::from_secs(20);
/// In each round. It is less than a hook waits for the store.
const TIME_FOR_EXPIRY: Duration = Duration::from_millis(400);

/// Serve the tools over MCP on stdin and stdout; harnesses start this
#[derive(clap::Args)]
#[command(after_help = "Example, for any MCP client:
  {\"mcpServers\": {\"signet\": {\"command\": \"signet\", \"args\": [\"mcp\"]}}}")]
pub struct Args {
    /// The harness that calls, which says how to tell its sessions apart
    #[arg(long, short = 'H')]
    harness: Option<String>,
}

impl Args {
    pub fn run(self, signet: &Signet, globals: &Globals) -> Outcome {
        let connector = self.harness.map(|id| signet.harnesses.named(&id)).transpose()?;
        let harness = connector.map(|it| it.id());
        use_one_heap();
        let server = Server(Arc::new(State { globals: globals.clone(), harness, ..State::default() }));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            tokio::select! {
                () = server.clone().serve_stdio() => {}
                () = server.keep_house() => {}
                Ok(()) = told_to_stop() => {}
            }
        });
        server.0.closing.store(true, Ordering::Relaxed);
        // Calls get long enough to end their commands. With none, the harness is not kept waiting for a
        // read of stdin, which would never return.
        let is_busy = Arc::strong_count(&server.0.calls) > 1;
        runtime.shutdown_timeout(Duration::from_millis(if is_busy { 250 } else { 0 }));
        if connector.is_some_and(|it| it.tool_server().must_leave_its_group) {
            join_parents_group();
        }
        Ok(())
    }
}

/// This is the server's last act, so until then any signal to its own group reaches it.
fn join_parents_group() {
    #[cfg(unix)]
    if let Ok(group) = rustix::process::getpgid(rustix::process::getppid()) {
        let _ = rustix::process::setpgid(None, Some(group));
    }
}

/// glibc gives each thread a heap of its own, and every one of those would keep what its largest search needed.
fn use_one_heap() {
    // SAFETY: the call has no precondition.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1)
    };
}

#[cfg(unix)]
async fn told_to_stop() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut hangup) = (signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        _ = hangup.recv() => Ok(()),
        interrupted = tokio::signal::ctrl_c() => interrupted,
    }
}

#[cfg(not(unix))]
async fn told_to_stop() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}

#[derive(Clone)]
struct Server(Arc<State>);

#[derive(Default)]
struct State {
    globals: Globals,
    harness: Option<&'static str>,
    changed: Notify,
    closing: AtomicBool,
    /// Each call in progress holds a clone.
    calls: Arc<()>,
}

impl Server {
    async fn serve_stdio(self) {
        let state = Arc::clone(&self.0);
        // At the end of stdin, running commands are stopped.
        let transport = stdio::Stdio::start(move || state.closing.store(true, Ordering::Relaxed));
        if let Ok(service) = self.serve(transport).await {
            let _ = service.waiting().await;
        }
    }

    async fn keep_house(&self) {
        let mut embedder: Option<Child> = None;
        let mut has_warned = false;
        // The harness is busy starting.
        let mut pause = Duration::from_secs(2);
        loop {
            let state = Arc::clone(&self.0);
            if let Ok(Err(failure)) =
                tokio::task::spawn_blocking(move || look_after_store(&state.globals)).await
                && !std::mem::replace(&mut has_warned, true)
            {
                crate::output::warn(failure);
            }
            let _ =
                tokio::time::timeout(std::mem::replace(&mut pause, ROUNDS), self.0.changed.notified()).await;
            match embedder.as_mut().map(Child::try_wait) {
                Some(Ok(None)) => {}
                // It has said why on stderr, and would only fail again.
                Some(Ok(Some(status))) if !status.success() => {}
                _ => {
                    embedder = self
                        .0
                        .globals
                        .open()
                        .and_then(|signet| embedding::start_if_needed(&signet))
                        .ok()
                        .flatten()
                }
            }
        }
    }

    /// Runs `work` off the transport's thread, with Signet as it is now and the session that asks.
    async fn answer<T: Send + 'static>(
        &self,
        context: RequestContext<RoleServer>,
        work: impl FnOnce(&Call) -> T + Send + 'static,
    ) -> Result<T, ErrorData> {
        let (state, call) = (Arc::clone(&self.0), Arc::clone(&self.0.calls));
        let answer = tokio::task::spawn_blocking(move || -> Outcome<T> {
            let _in_progress = call;
            let signet = &state.globals.open()?;
            let meta = serde_json::to_value(&context.meta).map_err(io::Error::from)?;
            let caller = &match state.harness.and_then(|id| signet.harnesses.find(id)) {
                Some(connector) => {
                    callers::of_tool_call(signet, connector.id(), connector.tool_session(&meta, &signet.host))
                }
                None => signet.caller_here(),
            };
            let unwanted = &|| context.ct.is_cancelled() || state.closing.load(Ordering::Relaxed);
            let answer = work(&Call { signet, caller, unwanted });
            signet.store.take_warnings().iter().for_each(crate::output::warn);
            Ok(answer)
        });
        let internal = |fault: String| ErrorData::internal_error(fault, None);
        answer
            .await
            .map_err(|fault| internal(fault.to_string()))?
            .map_err(|fault| internal(fault.to_string()))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("signet", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let schemas =
            self.answer(context, |call| tools::listing(call, Recall::of(call.signet).method())).await?;
        Ok(ListToolsResult::with_all_items(schemas.into_iter().map(listed).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut arguments = request.arguments.unwrap_or_default();
        let name = compatibility::translate_call(&request.name, &mut arguments).to_owned();
        let access = tools::find(&name).map(|tool| tool.access);
        let result = match self.answer(context, move |call| tools::call(call, &name, arguments)).await? {
            Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer)]),
            Err(error) if access.is_none() => return Err(ErrorData::invalid_params(error, None)),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error)]),
        };
        if matches!(access, Some(Access::Write | Access::Revise)) {
            self.0.changed.notify_one();
        }
        Ok(result.into())
    }
}

/// The slow upkeep that no hook has time for.
fn look_after_store(globals: &Globals) -> Outcome {
    let signet = &globals.open()?;
    // One that fails must not keep the others from being done.
    let refreshed = signet.projects().refresh_all();
    let saved = snapshot::take_if_due(&signet.store);
    let caught_up = capture::catch_up_everywhere(signet);
    let mirrored = mirror::follow_all(signet);
    let tidied = tool_calls::remove_old(&signet.store.layout, signet.host.clock.now());
    if let Some(expiry) = Expiry::now(&signet.store, signet.config().capture.keep_days)? {
        expiry.run(TIME_FOR_EXPIRY)?;
    }
    if !signet.host.is_bypassed && Membership::of(signet)?.is_some() {
        sync::run(signet, Wait::Never)?;
    }
    refreshed.and(saved).and(caught_up)?;
    mirrored?;
    Ok(tidied?)
}

/// Harnesses decide from the annotations whether to ask the user first.
fn listed(ToolSchema { name, description, parameters, .. }: ToolSchema) -> Tool {
    let annotations = match tools::find(&name).map(|tool| tool.access) {
        Some(Access::Read) => ToolAnnotations::new().read_only(true),
        Some(Access::Write) => ToolAnnotations::new().destructive(false).open_world(false),
        Some(Access::Revise) => ToolAnnotations::new().destructive(true).open_world(false),
        Some(Access::Execute) | None => ToolAnnotations::new().destructive(true).open_world(true),
    };
    Tool::new(name, description, rmcp::model::object(parameters)).with_annotations(annotations)
}
