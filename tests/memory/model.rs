//! Downloading and using a model. This one is a toy that knows two ideas; `cargo xtask recall` tests the real one.

use std::thread;

use serde_json::{Map, Value, json};

use super::{NOTHING, eventually};
use crate::support::{Output, Sandbox};

const WORDS: [(&str, [f32; 4]); 5] = [
    ("[UNK]", [0.0; 4]),
    ("car", [1.0, -1.0, 0.0, 0.0]),
    ("automobile", [1.0, -1.0, 0.0, 0.0]),
    ("tea", [0.0, 0.0, 1.0, -1.0]),
    ("drink", [0.0, 0.0, 1.0, -1.0]),
];

/// A BERT with no layers, so that a text's vector is the sum of its words'.
fn toy_file(name: &str) -> Option<Vec<u8>> {
    let json = match name {
        "config.json" => json!({
            "vocab_size": 5, "hidden_size": 4, "num_hidden_layers": 0, "num_attention_heads": 1, "intermediate_size": 4,
            "hidden_act": "gelu", "hidden_dropout_prob": 0, "max_position_embeddings": 8, "type_vocab_size": 1,
            "initializer_range": 0, "layer_norm_eps": 1e-6, "pad_token_id": 0,
        }),
        "tokenizer.json" => {
            let vocab: Value = WORDS.iter().zip(0..).map(|((word, _), id)| (*word, id)).collect();
            json!({"pre_tokenizer": {"type": "Whitespace"}, "model": {"type": "WordLevel", "vocab": vocab, "unk_token": "[UNK]"}})
        }
        "model.safetensors" => return Some(toy_weights()),
        _ => return None,
    };
    Some(json.to_string().into())
}

fn toy_weights() -> Vec<u8> {
    let (mut header, mut data) = (Map::new(), Vec::new());
    for (name, shape, values) in [
        ("word_embeddings.weight", vec![5, 4], WORDS.map(|(_, vector)| vector).concat()),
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

/// Runs `signet memory reindex` against a hub on loopback that has only the model `toy/bert`.
fn reindex(sandbox: &Sandbox, model: &str) -> Output {
    sandbox.write(".agents/agent.yaml", format!("recall: {{model: {model}}}"));
    let hub = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let mut command = sandbox.command(&["memory", "reindex"]);
    command.env("HF_ENDPOINT", format!("http://{}", hub.server_addr()));
    thread::scope(|scope| {
        scope.spawn(|| {
            for request in hub.incoming_requests() {
                let file = request.url().strip_prefix("/toy/bert/resolve/main/").and_then(toy_file);
                let status = if file.is_some() { 200 } else { 404 };
                request
                    .respond(
                        tiny_http::Response::from_data(file.unwrap_or_default()).with_status_code(status),
                    )
                    .unwrap();
            }
        });
        let output = sandbox.finish(command, "");
        hub.unblock();
        output
    })
}

#[test]
fn the_model_finds_by_meaning_once_it_is_downloaded() {
    let sandbox = Sandbox::new();
    let id = sandbox.remember(&["my automobile"]);
    sandbox.remember(&["some tea"]);
    assert!(reindex(&sandbox, "toy/missing").stderr.contains("404"));
    assert_eq!(sandbox.recalled(&["car"]), NOTHING);
    assert!(sandbox.ok(&["prompt"]).contains("by keywords"));

    reindex(&sandbox, "toy/bert").success();
    assert_eq!(sandbox.recalled(&["car"]), ["my automobile"]);
    assert!(sandbox.ok(&["prompt"]).contains("by meaning and keywords"));

    sandbox.ok(&["memory", "edit", &id, "--content", "my bicycle"]);
    assert!(!sandbox.recalled(&["car"]).contains(&"my bicycle".into()));
    assert_eq!(sandbox.recalled(&["bicycle"])[0], "my bicycle");
}

#[test]
fn a_server_fills_in_vectors_unasked() {
    let sandbox = Sandbox::new();
    sandbox.import(["some tea", "a drink"]);
    reindex(&sandbox, "toy/bert").success();
    let mut tools = sandbox.tools();
    tools.json("memory_store", json!({"content": "my automobile"}));
    eventually(|| tools.call("memory_search", json!({"query": "car"})).contains("my automobile"));
}

#[test]
fn a_damaged_model_leaves_keywords() {
    let sandbox = Sandbox::new();
    sandbox.remember(&["some tea"]);
    reindex(&sandbox, "toy/bert").success();
    sandbox.write(".agents/.signet/models/toy--bert/model.safetensors", "damaged");
    let output = sandbox.run(&["recall", "tea"]);
    assert!(
        output.stdout.contains("some tea") && output.stderr.contains("only keywords were used"),
        "{output}"
    );
}
