//! The request handlers: which call this is, and how its form travels.

mod rounds;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, DiscoverResult, Implementation,
    InitializeRequestParams, ListToolsResult, PaginatedRequestParams, ProtocolVersion,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value};

use super::briefing::Briefing;
use super::call::{Call, Identity, Waited};
use super::caller::Caller;
use super::command::Proposal;
use super::late::{Asked, Conversation, Conversations, Earlier, Parcel};
use super::open_calls::OpenCalls;
use super::reviews::Reviews;
use super::stdio::AfterResponse;
use super::{classic, details_file, results, status, tools};
use crate::ask::{AskContext, Asker, Race, Report, Thread, Ticket, memory};
use crate::away;
use crate::hosts::turn::StartedBy;
use crate::permit::off_thread;
use crate::process::lock;
use crate::question::{Request, Status, Tool, Understood, read_switch, understand};
use crate::settings::Loaded;
use crate::wording::common;
use rounds::{FORM_KEY, Round};

const MOST_OPEN: usize = 64;
/// How long a question outlives a `pending` result, and request state its question.
const TIME_TO_RETURN: Duration = Duration::from_secs(120);

type Context = RequestContext<RoleServer>;

pub struct Server {
    asking: Arc<AskContext>,
    briefing: Arc<Briefing>,
    tools: Arc<OnceLock<Vec<rmcp::model::Tool>>>,
    check_in_timeout_ms: u64,
    open: Mutex<Vec<Arc<Ticket>>>,
    queue: Arc<classic::CardQueue>,
    pending: OpenCalls<Arc<Call>>,
    rounds: OpenCalls<Round>,
    reviews: Reviews,
    conversations: Conversations,
    after_response: AfterResponse,
}

/// One `tools/call`.
struct Visit {
    host: Caller,
    thread: Thread,
    conversation: Arc<Conversation>,
    context: Context,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let with_tools = ServerCapabilities::builder().enable_tools();
        let mut capabilities = with_tools.enable_tool_list_changed().build();
        // Codex would otherwise give a new thread the decisions that it had from an earlier one.
        let uncached = Map::from_iter([("cacheable".to_owned(), false.into())]);
        capabilities.experimental = Some([("codex/tool-catalog-cache".into(), uncached)].into());
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("justaskme", crate::VERSION))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<ServerConfig, ErrorData> {
        context.peer.set_peer_info(request.clone());
        // The host asks for the list next, so it is made while this reply is on its way.
        let (list, asking) = (self.tools.clone(), self.asking.clone());
        self.asking.spawn(async move {
            list.get_or_init(|| tools::list(&asking.settings));
        });
        let info = self.negotiate_initialize(&request)?;
        Ok(info.with_instructions(self.briefing.instructions(&context)))
    }

    async fn discover(&self, context: Context) -> Result<DiscoverResult, ErrorData> {
        if Caller::of(&context, &self.asking.env)
            .client
            .falls_back_to_initialize
        {
            let older = ProtocolVersion::known_up_to(&ProtocolVersion::V_2025_11_25);
            let offered = ProtocolVersion::V_2026_07_28;
            return Err(ErrorData::unsupported_protocol_version(offered, older));
        }
        let versions = self.supported_protocol_versions().into_owned();
        let mut info = self
            .get_info()
            .with_instructions(self.briefing.instructions(&context));
        // In this version, news of the list would need a subscription.
        info.capabilities.tools = Some(Default::default());
        Ok(DiscoverResult::from_server_info(versions, info))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let list = self
            .tools
            .get_or_init(|| tools::list(&self.asking.settings));
        let mut tools = list.clone();
        self.briefing.follow(&context);
        if let Some(briefing) = self.briefing.for_description(&context)
            && let Some(status) = tools
                .iter_mut()
                .find(|tool| tool.name == tools::STATUS_TOOL)
        {
            let description = status.description.get_or_insert_default();
            *description = format!("{description}\n{briefing}").into();
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        // Its state is large, and rmcp would otherwise make room for it in every request.
        Box::pin(self.run_tool(params, context)).await
    }
}

impl Server {
    pub fn new(asking: Arc<AskContext>, loaded: Loaded, after_response: AfterResponse) -> Self {
        Self {
            briefing: Briefing::read(&asking),
            tools: Arc::default(),
            asking,
            check_in_timeout_ms: loaded.check_in_timeout_ms(),
            open: Mutex::default(),
            queue: Arc::default(),
            pending: OpenCalls::new(),
            rounds: OpenCalls::new(),
            reviews: Reviews::default(),
            conversations: Conversations::default(),
            after_response,
        }
    }

    async fn run_tool(
        &self,
        params: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let host = Caller::of(&context, &self.asking.env).under(&self.asking.settings);
        let thread = (host.client.read_thread)(host.thread.as_deref(), &self.asking.env);
        let conversation = self.conversations.of(&host, &thread, &self.asking);
        let visit = Visit {
            host,
            thread,
            conversation,
            context,
        };
        let named = named_question(&params);
        let mut response = self.respond(params, &visit).await?;
        self.briefing.follow(&visit.context);
        if let CallToolResponse::Complete(result) = &mut response
            && !visit.context.ct.is_cancelled()
            && let parcel = visit.conversation.take_letters(named.as_deref()).await
            && !parcel.is_empty()
        {
            parcel.add_to(result);
            self.hand_over(parcel, &visit);
        }
        Ok(response)
    }

    /// For letters that are in the result of this call.
    fn hand_over(&self, parcel: Parcel, visit: &Visit) {
        if visit.context.ct.is_cancelled() {
            return visit.conversation.put_back(parcel);
        }
        let request = visit.context.id.clone();
        self.after_response.then(request, || parcel.delivered());
    }

    async fn respond(
        &self,
        params: CallToolRequestParams,
        visit: &Visit,
    ) -> Result<CallToolResponse, ErrorData> {
        let Visit { host, context, .. } = visit;
        let arguments = params.arguments.unwrap_or_default();
        if params.name == tools::STATUS_TOOL {
            let verbose = arguments.get("verbose").and_then(read_switch) == Some(true);
            let report = status::report(&self.asking, context, verbose);
            return Ok(CallToolResult::structured(report).into());
        }
        let tool = self.tool_named(&params.name)?;
        let response = async {
            let understood = understand(tool, &arguments)?;
            let identity = Identity {
                thread: visit.thread.id.clone(),
                request: understood.request.clone(),
                command: understood.command.clone(),
                details_file: understood.details_file.clone(),
            };
            match params.request_state {
                Some(state) => {
                    let reply = params
                        .input_responses
                        .and_then(|mut all| all.remove(FORM_KEY));
                    self.next_round(&identity, &state, reply, visit).await
                }
                None => self.ask(identity, understood, visit).await,
            }
        };
        let refuse = |problem| self.refuse(tool, &arguments, host, problem).into();
        Ok(response.await.unwrap_or_else(refuse))
    }

    fn tool_named(&self, name: &str) -> Result<Tool, ErrorData> {
        let offered = tools::offered(&self.asking.settings);
        offered.iter().copied().find(|tool| tool.to_string() == name).ok_or_else(|| {
            let message = if name == Tool::HumanInteraction.to_string() {
                let program = crate::wording::command::program();
                format!("{name} is off. Run `{program} config set {name} true` and restart the agent.")
            } else {
                let names = Vec::from_iter(offered.iter().map(Tool::to_string)).join(", ");
                format!("There is no tool named {name:?}. Those that ask are {names}.")
            };
            ErrorData::invalid_params(message, None)
        })
    }

    async fn ask(
        &self,
        identity: Identity,
        mut understood: Understood,
        visit: &Visit,
    ) -> Result<CallToolResponse, String> {
        let Visit { host, context, .. } = visit;
        if let Some(call) = self.pending.take(|call| call.identity == identity) {
            return Ok(self.wait(call, visit).await);
        }
        away::end_at_prompt(
            &self.asking.env,
            &self.asking.settings,
            host.turn.prompted_at,
        )
        .await;
        if let Some(path) = understood.details_file.take() {
            let (request, env) = (understood.request, self.asking.env.clone());
            let read = move || details_file::add_to(request, &path, &env);
            understood.request = off_thread(read).await?;
        }
        // With the file's text, so that an answer about an older text is not taken for this one's.
        let as_called = understood.request.clone();
        let mut proposal = None;
        if let Some(command) = &understood.command {
            let asked = understood.request.first();
            let proposed = Proposal::new(command, asked, host, &self.asking.env).await?;
            let decided = context
                .ct
                .run_until_cancelled(proposed.without_asking(&self.asking));
            if let Some(mut report) = decided.await.ok_or("The call was cancelled.")? {
                report.client_elicitation = host.declares_forms;
                return Ok(results::tool_result(&report, "", &[]).into());
            }
            if !asked.images.is_empty() {
                understood
                    .remarks
                    .push("The card about a command shows no images.".into());
            }
            understood.request = proposed.request.clone();
            proposal = Some(proposed);
        }
        let withheld = memory::withhold_unfit(&mut understood.request, &self.asking.env);
        understood.remarks.extend(withheld);
        let asked = Asked {
            request: as_called,
            command: identity.command.clone(),
            card: proposal.as_ref().map(|proposal| proposal.request.clone()),
        };
        let timeout = self.timeout(&understood.request, understood.timeout);
        let race = match visit.conversation.earlier(&asked).await {
            Some(Earlier::Answered(race, outcome, parcel)) => {
                let age = common::duration(race.ticket.posting.age());
                let remark = format!("This answers your earlier call of {} ago.", age.english());
                understood.remarks.push(remark);
                let call = Call::new(identity, understood.remarks, host.clone(), race);
                let result = call.conclude(outcome).await;
                self.hand_over(parcel, visit);
                return Ok(result.into());
            }
            Some(Earlier::Open(race)) => {
                race.rejoin(timeout);
                race
            }
            None => {
                let (mut request, thread) = (understood.request, identity.thread.as_deref());
                if proposal.is_none() {
                    request = self.reviews.prepare(request, thread).await;
                }
                let race = self.start_race(request, timeout, visit)?;
                self.reviews.keep(&race.ticket, thread);
                if race.ticket.posting.is_kept {
                    visit.conversation.keep(&race, asked, proposal.clone());
                }
                race
            }
        };
        let mut call = Call::new(identity, understood.remarks, host.clone(), race);
        call.proposal = proposal;
        let call = Arc::new(call);
        if host.turn.started_by == StartedBy::Host {
            let why = "This is a background thread of the host's own, which no person follows.";
            let ticket = &call.race.ticket;
            ticket.end(Status::NeedsUserInput, Some(why.into()));
        } else if call.race.ticket.request().has_secret() {
            call.ask_on_page_alone();
        } else if !host.shows_forms() {
            call.go_on_without_form(host.why_no_form());
        } else if host.uses_rounds {
            call.race.leave_to_form(call.grace());
            return self.send_round(call.flow(), call);
        } else {
            call.race.offer_beside_form(call.grace());
            let (peer, queue) = (context.peer.clone(), self.queue.clone());
            self.asking.spawn(classic::show(call.clone(), peer, queue));
        }
        Ok(self.wait(call, visit).await)
    }

    fn timeout(&self, request: &Request, asked_for: Option<Duration>) -> Duration {
        let settings = &self.asking.settings;
        match asked_for {
            Some(timeout) => timeout.max(Duration::from_millis(settings.min_timeout_ms)),
            None if request.tool == Tool::HumanInteraction => {
                Duration::from_millis(self.check_in_timeout_ms)
            }
            None => Duration::from_millis(settings.timeout_ms),
        }
    }

    fn start_race(
        &self,
        request: Request,
        timeout: Duration,
        Visit { host, thread, .. }: &Visit,
    ) -> Result<Arc<Race>, String> {
        let mut open = lock(&self.open);
        open.retain(|ticket| ticket.outcome().is_none());
        if open.iter().filter(|ticket| !ticket.is_missed()).count() >= MOST_OPEN {
            return Err(format!(
                "{MOST_OPEN} questions are open already. Wait for their answers."
            ));
        }
        let asker = Asker {
            agent: host.name.clone(),
            folder: self.asking.env.cwd().to_owned(),
            thread: thread.clone(),
            timeout,
            hook_turn: None,
        };
        // A secret is never stored, and no message may carry one.
        let is_kept = !request.has_secret();
        let race = Race::start_keeping(&self.asking, request, asker, is_kept);
        let race = race.map_err(|error| error.to_string())?;
        open.push(race.ticket.clone());
        Ok(race)
    }

    async fn wait(&self, call: Arc<Call>, visit: &Visit) -> CallToolResponse {
        let result = match call.wait(&visit.context).await {
            Waited::Ended(outcome) => call.conclude(outcome).await,
            Waited::Cancelled => call.without_answer(Status::Cancelled),
            Waited::Pending => {
                let expiry = tokio::time::sleep(self.asking.long_wait(TIME_TO_RETURN));
                self.pending
                    .park(call.clone(), expiry, |call| call.race.abandon());
                call.without_answer(Status::Pending)
            }
        };
        visit.conversation.concluded(&call.race);
        result.into()
    }

    fn refuse(
        &self,
        tool: Tool,
        arguments: &Map<String, Value>,
        host: &Caller,
        problem: String,
    ) -> CallToolResult {
        let sent = |name| {
            arguments
                .get(name)
                .and_then(Value::as_str)
                .unwrap_or_default()
        };
        let question = crate::text::shorten(sent("question"), 4_000);
        let report = Report {
            client_elicitation: host.declares_forms,
            ..Report::error(tool, &question, problem, self.asking.settings.fallback)
        };
        results::tool_result(&report, sent("conversationId"), &[])
    }
}

/// The id that a call gives, to show that it comes from the conversation which asked.
fn named_question(params: &CallToolRequestParams) -> Option<String> {
    match params.arguments.as_ref()?.get(tools::QUESTION_ID)? {
        Value::String(id) => Some(id.trim().to_lowercase()),
        // An id of digits alone may come as a number.
        other => Some(other.to_string()),
    }
}
