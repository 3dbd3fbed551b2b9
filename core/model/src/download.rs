//! Fetching a model from Hugging Face.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

use crate::error::ModelError;
use crate::source::{FILES, Source};

const TIMEOUT: Duration = Duration::from_secs(20);
const LARGEST_FILE: u64 = 4 << 30;

/// Fetches what is missing of the model into its folder, which must exist, from `endpoint` or else from
/// Hugging Face. `progress` is told the bytes received and expected of the file in hand.
pub fn download(
    source: &Source,
    endpoint: Option<&str>,
    progress: &dyn Fn(u64, u64),
) -> Result<(), ModelError> {
    let turn = fs_err::File::create(source.folder.join("download.lock"))?;
    turn.file().lock()?;

    let endpoint = endpoint.unwrap_or("https://huggingface.co").trim_end_matches('/');
    let agent = agent();
    for file in FILES.iter().filter(|file| !source.folder.join(file).exists()) {
        let url = format!("{endpoint}/{}/resolve/main/{file}", source.name);
        let partial = source.folder.join("partial");
        let mut draft = fs_err::File::create(&partial)?;
        fetch(&agent, &url, &mut draft, progress)
            .map_err(|cause| ModelError::Download { url, cause: cause.into() })?;
        draft.sync_all()?;
        fs_err::rename(partial, source.folder.join(file))?;
    }
    Ok(())
}

#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, which a public file does not need; aws-lc builds slowly"
)]
fn agent() -> ureq::Agent {
    // The platform's roots, because a company's proxy is signed by none of the bundled ones.
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder().tls_config(tls.build());
    config
        .timeout_resolve(Some(TIMEOUT))
        .timeout_connect(Some(TIMEOUT))
        .timeout_per_read(Some(TIMEOUT))
        .build()
        .into()
}

fn fetch(agent: &ureq::Agent, url: &str, to: &mut impl Write, progress: &dyn Fn(u64, u64)) -> io::Result<()> {
    let body = agent.get(url).call().map_err(ureq::Error::into_io)?.into_body();
    // A network's sign-in page would otherwise be kept as the model.
    if body.mime_type() == Some("text/html") {
        return Err(io::Error::other("the answer is a web page"));
    }
    let expected = body.content_length().unwrap_or(0);
    let mut body = body.into_with_config().limit(LARGEST_FILE).reader();
    let mut received = 0;
    while let length @ 1.. = io::copy(&mut body.by_ref().take(256 << 10), to)? {
        received += length;
        progress(received, expected.max(received));
    }
    Ok(())
}
