//! One spelling for all the ways to write a remote's address.

use std::path::Path;

use signet_harness::files;

/// `host/path` for a server, in lower case and without scheme, credentials, port or `.git`. For a repository
/// on this machine it is the absolute path, where a relative one starts at `checkout`.
pub(super) fn normalise(address: &str, checkout: &Path) -> String {
    let address = address.trim();
    let (authority, path) = match (address.split_once("://"), address.split_once(':')) {
        (Some(("file", path)), _) => return local(path, checkout),
        (Some((_, rest)), _) => split_url(rest),
        // A single letter is a Windows drive.
        (None, Some((authority, path))) if authority.len() > 1 && !authority.contains(['/', '\\']) => {
            (authority, path)
        }
        (None, _) => return local(address, checkout),
    };
    let host = authority.rsplit('@').next().unwrap_or_default().to_lowercase();
    let host = match host.rsplit_once(':') {
        Some((host, port)) if port.chars().all(|c| c.is_ascii_digit()) => host,
        _ => &host,
    };
    let path = path.split(['?', '#']).next().unwrap_or_default().trim_matches('/').to_lowercase();
    let path = path.strip_suffix(".git").unwrap_or(&path);
    // Some hosts serve SSH under another name than HTTPS.
    match host {
        "ssh.dev.azure.com" => format!("dev.azure.com/{}", path.strip_prefix("v3/").unwrap_or(path)),
        "dev.azure.com" => format!("dev.azure.com/{}", path.replace("/_git/", "/")),
        "ssh.github.com" | "www.github.com" => format!("github.com/{path}"),
        "altssh.gitlab.com" => format!("gitlab.com/{path}"),
        _ => format!("{host}/{path}"),
    }
}

/// A password may hold a slash that nobody escaped, so the host is sought after the last `@`.
fn split_url(url: &str) -> (&str, &str) {
    let start = url.split('/').next().unwrap_or_default();
    let has_credentials = start.contains(['@', ':']);
    let after_credentials = match url.rsplit_once('@') {
        Some((_, rest)) if has_credentials && rest.contains('/') => rest,
        _ => url,
    };
    after_credentials.split_once('/').unwrap_or((after_credentials, ""))
}

fn local(path: &str, checkout: &Path) -> String {
    let path = files::canonical(&checkout.join(path)).display().to_string();
    path.strip_suffix(".git").unwrap_or(&path).trim_end_matches(['/', '\\']).into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[track_caller]
    fn check(addresses: &[&str], expected: &str) {
        for address in addresses {
            assert_eq!(normalise(address, Path::new("/no/such")), expected, "{address}");
        }
    }

    #[test]
    fn every_spelling_gives_one_origin() {
        check(
            &[
                "git@github.com:acme/shop.git",
                "github.com:/Acme/Shop",
                "ssh://git@github.com/acme/shop.git",
                "ssh://git@ssh.github.com:443/acme/shop.git",
                "git://github.com/acme/shop",
                "https://GitHub.com/acme/shop/",
                "https://token@github.com/acme/shop.git/",
                "https://user:p@ss@github.com:443/acme/shop.git?token=1",
            ],
            "github.com/acme/shop",
        );
        check(
            &["git@ssh.dev.azure.com:v3/acme/web/shop", "https://acme@dev.azure.com/acme/web/_git/shop"],
            "dev.azure.com/acme/web/shop",
        );
        check(&["ssh://git@[::1]:2222/shop.git", "http://[::1]/shop"], "[::1]/shop");
        check(&["/no/such/shop.git", "file:///no/such/shop", "shop/.git"], "/no/such/shop");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_password_is_kept(password in "[!-~]{1,24}") {
            let address = format!("https://user:{password}@example.com/acme/shop.git");
            prop_assert_eq!(normalise(&address, Path::new("/")), "example.com/acme/shop");
        }
    }
}
