//! `habits mcp`: the main commands as tools of the Model Context Protocol, over stdio.
//!
//! The hook's guard reads shell lines and cannot see into a tool, so no tool does what the guard
//! would ask the user about.
//! `cli::mcp` starts it, and each tool calls a feature.

mod cards;
mod fence;
mod memory;
mod task;
mod tool;

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use jiff::Timestamp;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::agent::claude::PATHS;
use crate::project::Env;
use crate::store::Workspace;
use crate::store::journal::LastRun;
use crate::text;
use tool::Offer;

/// The client puts this and the tools' names in every request, and the rest only on demand.
const INSTRUCTIONS: &str = "The project's rules (cards), their gates, and its memory. Use recall \
    before debugging an error, try before a risky command, and propose_card when corrected.";

const TOOLS: [Offer; 10] = [
    Offer::of::<cards::Board>(),
    Offer::of::<cards::Try>(),
    Offer::of::<cards::Check>(),
    Offer::of::<cards::Proposal>(),
    Offer::of::<memory::Recall>(),
    Offer::of::<memory::Note>(),
    Offer::of::<memory::Brief>(),
    Offer::of::<memory::Profile>(),
    Offer::of::<memory::Debt>(),
    Offer::of::<task::Task>(),
];

struct Server {
    folder: PathBuf,
    started: Timestamp,
}

/// Serves the project that holds the working folder, until the client closes standard input.
pub fn serve(env: &Env) -> Result<()> {
    let server = Server {
        folder: env.cwd.clone(),
        started: env.now,
    };
    // One thread, so that calls are answered in the order in which they came.
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_time().build()?;
    let ending = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).context("the client did not start an MCP session"),
        }
    });
    // A read of standard input cannot be cancelled, and must not be waited for.
    runtime.shutdown_background();
    ending
}

impl Server {
    /// The server outlives edits of the settings, and after `/clear` also the session that its
    /// environment names. The hook runs just before each call, and leaves word of the caller.
    fn workspace(&self) -> Workspace {
        let mut workspace = Workspace::open(Env {
            cwd: self.folder.clone(),
            ..Env::read(&PATHS)
        });
        let caller = LastRun::in_project(&workspace.env, workspace.root());
        workspace.env.session = caller
            .filter(|it| it.time >= self.started)
            .map(|it| it.session);
        workspace
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("habits", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = TOOLS.iter().map(|offer| (offer.describe)());
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(offer) = TOOLS.iter().find(|offer| offer.name == request.name) else {
            let names = text::list(TOOLS.iter().map(|offer| offer.name), "and");
            let message = format!("there is no tool {:?}: there are {names}", request.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        // Text alone: given structured content as well, the client shows the model only that.
        let result = match offer.answer(&self.workspace(), request.arguments.unwrap_or_default()) {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(text) => CallToolResult::error(vec![ContentBlock::text(text)]),
        };
        Ok(result.into())
    }
}
