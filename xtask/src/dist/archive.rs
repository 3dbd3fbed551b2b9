//! A gzipped tar file, which is also what an npm package is. The same contents always give the same bytes.

use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::shell;

const NOTICES: [&str; 3] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"];

pub struct Archive {
    /// The one folder in which all else lies.
    top: String,
    tar: tar::Builder<GzEncoder<Vec<u8>>>,
}

impl Archive {
    pub fn with_notices(top: &str) -> Result<Self> {
        let tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        let mut archive = Self { top: top.into(), tar };
        for name in NOTICES {
            archive.add_file(name, &fs_err::read(shell::root().join(name))?)?;
        }
        Ok(archive)
    }

    pub fn add_file(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.add(name, bytes, 0o644)
    }

    pub fn add_program(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.add(name, bytes, 0o755)
    }

    /// Also writes `PATH.sha256`, for `sha256sum --check`.
    pub fn save(self, path: &Path) -> Result<()> {
        let bytes = self.tar.into_inner()?.finish()?;
        let checksum: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        let name = path.file_name().context("an archive needs a name")?.display();
        fs_err::write(path, &bytes)?;
        fs_err::write(path.with_added_extension("sha256"), format!("{checksum}  {name}\n"))?;
        println!("{}", path.display());
        Ok(())
    }

    fn add(&mut self, name: &str, bytes: &[u8], mode: u32) -> Result<()> {
        // In 2000, since some programs take a time of zero for a fault.
        const MODIFIED: u64 = 946_684_800;
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        header.set_mode(mode);
        header.set_mtime(MODIFIED);
        header.set_uid(0);
        header.set_gid(0);
        Ok(self.tar.append_data(&mut header, format!("{}/{name}", self.top), bytes)?)
    }
}
