//! A model that speaks the Responses API and does what a test has scripted.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Method, Response, Server};

use crate::support::wait_for;

const NAMESPACE: &str = "mcp__human_input";

/// One reply of the model.
pub struct Step(Vec<Value>);

/// Ends the turn with these words.
pub fn say(text: &str) -> Step {
    let content = json!([{"type": "output_text", "text": text}]);
    Step(vec![
        json!({"type": "message", "role": "assistant", "content": content}),
    ])
}

/// Calls one of our tools. Codex runs it even if the model was never shown it: see
/// [`Request::our_tools`].
pub fn call(tool: &str, arguments: Value) -> Step {
    Step(vec![json!({
        "type": "function_call",
        "namespace": NAMESPACE,
        "name": tool,
        "arguments": arguments.to_string(),
    })])
}

/// Calls one of Codex's own tools, such as `request_user_input`.
pub fn call_built_in(tool: &str, arguments: Value) -> Step {
    let arguments = arguments.to_string();
    Step(vec![
        json!({"type": "function_call", "name": tool, "arguments": arguments}),
    ])
}

/// Runs JavaScript in code mode, where the default model has most of Codex's own tools.
pub fn run_code(code: &str) -> Step {
    Step(vec![
        json!({"type": "custom_tool_call", "name": "exec", "input": code}),
    ])
}

/// Several calls in one reply, which Codex runs in parallel.
pub fn together(calls: impl IntoIterator<Item = Step>) -> Step {
    Step(calls.into_iter().flat_map(|step| step.0).collect())
}

#[derive(Default)]
struct Conversation {
    script: VecDeque<Step>,
    requests: Vec<Request>,
    calls_made: usize,
}

pub struct Model {
    server: Arc<Server>,
    conversation: Arc<Mutex<Conversation>>,
}

impl Model {
    pub fn start() -> Self {
        let model = Self {
            server: Arc::new(Server::http("127.0.0.1:0").unwrap()),
            conversation: Arc::default(),
        };
        let (server, conversation) = (model.server.clone(), model.conversation.clone());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                serve(request, &conversation);
            }
        });
        model
    }

    pub fn address(&self) -> String {
        format!("http://{}/v1", self.server.server_addr())
    }

    /// Each request takes one step. With none left, the model says "End of script".
    pub fn script(&self, steps: impl IntoIterator<Item = Step>) {
        self.conversation.lock().unwrap().script.extend(steps);
    }

    /// Drops the steps that an interrupted turn left.
    #[cfg(feature = "chats")]
    pub fn forget_script(&self) {
        self.conversation.lock().unwrap().script.clear();
    }

    pub fn requests(&self) -> Vec<Request> {
        self.conversation.lock().unwrap().requests.clone()
    }

    #[track_caller]
    pub fn first_request(&self) -> Request {
        wait_for("a model request", || self.requests().into_iter().next())
    }

    /// Waits until the model has been given `count` tool results, in the order of its calls.
    #[track_caller]
    pub fn results(&self, count: usize) -> Vec<Value> {
        wait_for("the model to get its tool results", || {
            let results = self.requests().pop()?.tool_results();
            (results.len() >= count).then_some(results)
        })
    }

    /// Waits for the result of the model's first call.
    #[track_caller]
    pub fn result(&self) -> Value {
        self.results(1).remove(0)
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(mut request: tiny_http::Request, conversation: &Mutex<Conversation>) {
    let is_for_the_model = *request.method() == Method::Post && request.url() == "/v1/responses";
    let body = serde_json::from_reader(std::io::BufReader::new(request.as_reader()));
    let _ = match body {
        Ok(body) if is_for_the_model => {
            let events = conversation.lock().unwrap().reply_to(body);
            let kind = Header::from_bytes("Content-Type", "text/event-stream").unwrap();
            request.respond(Response::from_string(events).with_header(kind))
        }
        _ => request.respond(Response::empty(404)),
    };
}

impl Conversation {
    fn reply_to(&mut self, body: Value) -> String {
        // Codex's own errands, such as naming the thread, ask for structured output.
        let step = if body["text"]["format"].is_null() {
            self.requests.push(Request(body));
            let step = self.script.pop_front();
            step.unwrap_or_else(|| say("End of script"))
        } else {
            say("{}")
        };
        let items = step.0.into_iter().map(|mut item| {
            if item["type"] != "message" {
                self.calls_made += 1;
                item["call_id"] = format!("call_{}", self.calls_made).into();
            }
            json!({"type": "response.output_item.done", "item": item})
        });
        let end = json!({"type": "response.completed", "response": {"id": "response"}});
        let events = items.chain([end]);
        events.map(|event| format!("data: {event}\n\n")).collect()
    }
}

/// All that the model was given at one step.
#[derive(Clone, Debug)]
pub struct Request(pub Value);

impl Request {
    /// The names of our tools that the model can call without searching for them, sorted.
    pub fn our_tools(&self) -> Vec<String> {
        let tools = self.our_namespace().map(|found| list(&found["tools"]));
        let names = tools.into_iter().flatten().map(|tool| &tool["name"]);
        let mut names: Vec<_> = names.map(|name| name.as_str().unwrap().into()).collect();
        names.sort();
        names
    }

    /// Our tools as the model sees them, with the server's instructions as the `description`.
    pub fn our_namespace(&self) -> Option<&Value> {
        // Older models get their tools beside the input, and newer ones inside it.
        let holders = self.items("additional_tools").chain([&self.0]);
        let mut tools = holders.flat_map(|holder| list(&holder["tools"]));
        tools.find(|tool| tool["name"] == NAMESPACE)
    }

    /// The text of every message: instructions, AGENTS.md, the list of skills and the prompts.
    pub fn text(&self) -> String {
        let parts = self
            .items("message")
            .flat_map(|item| list(&item["content"]));
        let texts: Vec<_> = parts.filter_map(|part| part["text"].as_str()).collect();
        texts.join("\n")
    }

    /// Each result as JSON or, where Codex passed on something else, as a string.
    pub fn tool_results(&self) -> Vec<Value> {
        let result_of = |call: &Value| {
            let mut outputs = self.items("function_call_output");
            let output = &outputs.find(|item| item["call_id"] == call["call_id"])?["output"];
            let body = output
                .as_str()
                .and_then(|text| text.split_once("Output:\n"));
            let parsed = body.and_then(|(_, json)| serde_json::from_str(json).ok());
            Some(parsed.unwrap_or_else(|| output.clone()))
        };
        self.items("function_call").filter_map(result_of).collect()
    }

    pub fn items(&self, kind: &str) -> impl Iterator<Item = &Value> {
        list(&self.0["input"]).filter(move |item| item["type"] == kind)
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
