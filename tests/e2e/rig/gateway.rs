//! A running OpenClaw gateway, with a mock of Telegram's Bot API as its channel.

use std::net::TcpListener;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use super::{Request, Step, User, eventually};

pub const OWNER: i64 = 111;
/// Allowed to write to the bot, but not its owner.
pub const VISITOR: i64 = 222;
pub const GROUP: i64 = -100_333;

#[derive(Default)]
struct Chat {
    updates: Vec<Value>,
    /// All that the bot has sent.
    sent: String,
    is_polled: bool,
}

pub struct Gateway<'a> {
    user: &'a User,
    chat: Arc<Mutex<Chat>>,
    process: Box<dyn signet_core::process::ChildWrapper>,
}

impl<'a> Gateway<'a> {
    /// Installs Signet and starts a gateway whose workspace is Signet's own.
    pub fn start(user: &'a User) -> Self {
        user.share_workspace_with_openclaw();
        user.install();
        Self::run(user)
    }

    /// Starts a gateway in the home as it is.
    pub fn run(user: &'a User) -> Self {
        let chat = Arc::<Mutex<Chat>>::default();
        let telegram = serve_telegram(chat.clone());
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let channel = include_str!("settings/openclaw-gateway.json5");
        let channel = channel.replace("TELEGRAM_URL", &telegram).replace("PORT", &port.to_string());
        user.edit(".openclaw/openclaw.json", "{", channel.trim_end_matches(['}', '\n']));

        let log = fs_err::File::create(user.log.join("gateway.txt")).unwrap().into_file();
        let mut command = user.command(&["openclaw", "gateway", "run"]);
        command.current_dir(&user.home).stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        let gateway = Self { user, chat, process: signet_core::process::spawn_tree(command).unwrap() };
        eventually("the gateway polls Telegram", || gateway.chat.lock().unwrap().is_polled);
        gateway
    }

    /// Writes to the bot and waits for its reply. Gives the turn's requests.
    pub fn message(
        &self,
        from: i64,
        chat: i64,
        text: &str,
        script: impl IntoIterator<Item = Step>,
    ) -> Vec<Request> {
        let number = self.chat.lock().unwrap().updates.len() + 1;
        let reply = format!("Reply{number}");
        self.user.model.script(script.into_iter().chain([Step::say(&reply)]));
        self.send(from, chat, text);
        eventually("the bot replies", || self.chat.lock().unwrap().sent.contains(&reply));
        self.user.model.requests()
    }

    /// Writes in the web chat, to the session that direct messages share.
    pub fn web_chat(&self, text: &str) {
        let chat = json!({"sessionKey": "agent:main:main", "message": text, "idempotencyKey": text});
        self.user.ok(&["openclaw", "gateway", "call", "chat.send", "--params", &chat.to_string()]);
    }

    pub fn send(&self, from: i64, chat: i64, text: &str) {
        let updates = &mut self.chat.lock().unwrap().updates;
        let number = updates.len() + 1;
        let message = json!({
            "message_id": number,
            "date": jiff::Timestamp::now().as_second(),
            "from": {"id": from, "is_bot": false, "first_name": format!("Person {from}")},
            "chat": {"id": chat, "type": if chat == GROUP { "supergroup" } else { "private" }, "title": "Chat"},
            "text": text,
        });
        updates.push(json!({"update_id": number, "message": message}));
    }
}

impl Drop for Gateway<'_> {
    fn drop(&mut self) {
        let _ = self.process.start_kill();
        let _ = self.process.wait();
    }
}

fn serve_telegram(chat: Arc<Mutex<Chat>>) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.server_addr());
    thread::spawn(move || {
        for mut http in server.incoming_requests() {
            let body = serde_json::from_reader(http.as_reader()).unwrap_or_default();
            let method = http.url().rsplit('/').next().unwrap();
            if method == "getUpdates" {
                thread::sleep(Duration::from_millis(200));
            }
            let reply = json!({"ok": true, "result": chat.lock().unwrap().answer(method, &body)});
            let kind: Header = "Content-Type: application/json".parse().unwrap();
            let _ = http.respond(Response::from_string(reply.to_string()).with_header(kind));
        }
    });
    url
}

impl Chat {
    fn answer(&mut self, method: &str, body: &Value) -> Value {
        match method {
            "getMe" => json!({"id": 1, "is_bot": true, "first_name": "Bot", "username": "mock_bot"}),
            "getUpdates" => {
                self.is_polled = true;
                let unseen = |update: &&Value| update["update_id"].as_i64() >= body["offset"].as_i64();
                self.updates.iter().filter(unseen).cloned().collect()
            }
            "sendMessage" | "editMessageText" => {
                self.sent += &body.to_string();
                json!({"message_id": self.sent.len(), "date": 0, "chat": {"id": body["chat_id"], "type": "private"}})
            }
            _ => true.into(),
        }
    }
}
