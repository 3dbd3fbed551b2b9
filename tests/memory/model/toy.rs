//! A model that knows two ideas, and a hub on loopback that serves it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Map, Value, json};
use tiny_http::{Response, Server};

use crate::support::Sandbox;

/// A BERT with no layers, so that a text's vector is the sum of its words'.
#[derive(Clone)]
pub struct Toy(BTreeMap<&'static str, Vec<u8>>);

impl Toy {
    /// To this one a car is an automobile, and tea is a drink.
    pub fn sensible() -> Self {
        Self::with_ideas(&[&["car", "automobile"], &["tea", "drink"]])
    }

    /// To this one a car is tea, so a search shows which of the two served it.
    pub fn confused() -> Self {
        Self::with_ideas(&[&["automobile", "drink"], &["car", "tea"]])
    }

    /// The words of an idea have one vector, which is at right angles to those of the others.
    fn with_ideas(ideas: &[&[&'static str]; 2]) -> Self {
        let vector = |word| match ideas.iter().position(|idea| idea.contains(&word)) {
            Some(0) => [1.0, -1.0, 0.0, 0.0],
            Some(_) => [0.0, 0.0, 1.0, -1.0],
            None => [0.0; 4],
        };
        let words = ["[UNK]", "car", "automobile", "tea", "drink"];
        let config = json!({
            "hidden_size": 4, "num_hidden_layers": 0, "num_attention_heads": 1, "intermediate_size": 4,
            "hidden_act": "gelu", "max_position_embeddings": 8, "layer_norm_eps": 1e-6,
        });
        let vocab: Value = words.into_iter().zip(0..).collect();
        let tokenizer = json!({
            "pre_tokenizer": {"type": "Whitespace"},
            "model": {"type": "WordLevel", "vocab": vocab, "unk_token": "[UNK]"},
        });
        Self(BTreeMap::new())
            .with("config.json", config.to_string())
            .with("tokenizer.json", tokenizer.to_string())
            .with("model.safetensors", weights(words.map(vector).concat()))
    }

    pub fn with(mut self, file: &'static str, contents: impl Into<Vec<u8>>) -> Self {
        self.0.insert(file, contents.into());
        self
    }

    pub fn write(&self, sandbox: &Sandbox, folder: &str) {
        for (file, contents) in &self.0 {
            sandbox.write(&format!("{folder}/{file}"), contents);
        }
    }
}

fn weights(words: Vec<f32>) -> Vec<u8> {
    let (mut header, mut data) = (Map::new(), Vec::new());
    for (name, shape, values) in [
        ("word_embeddings.weight", vec![5, 4], words),
        ("position_embeddings.weight", vec![8, 4], vec![0.0; 32]),
        ("token_type_embeddings.weight", vec![1, 4], vec![0.0; 4]),
        ("LayerNorm.weight", vec![4], vec![1.0; 4]),
        ("LayerNorm.bias", vec![4], vec![0.0; 4]),
    ] {
        let start = data.len();
        data.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        header.insert(
            format!("embeddings.{name}"),
            json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]}),
        );
    }
    let header = Value::from(header).to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}

/// Serves one model under every name but `toy/missing`.
pub struct Hub {
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Hub {
    pub fn serving(toy: Toy) -> Self {
        let hub = Self { server: Server::http("127.0.0.1:0").unwrap().into(), requests: Arc::default() };
        let (server, requests) = (Arc::clone(&hub.server), Arc::clone(&hub.requests));
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let mut line = format!("{} {}", request.method(), request.url());
                if let Some(token) =
                    request.headers().iter().find(|header| header.field.equiv("Authorization"))
                {
                    line += &format!(" {}", token.value);
                }
                requests.lock().unwrap().push(line);
                let path = request.url().splitn(6, '/').nth(5).filter(|_| !request.url().contains("missing"));
                let _ = match path.and_then(|path| toy.0.get(path)) {
                    Some(contents) => request.respond(Response::from_data(contents.clone())),
                    None => request.respond(Response::empty(404)),
                };
            }
        });
        hub
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// Those since the last call: the method, the address and any token.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
