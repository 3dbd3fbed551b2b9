//! Files of named arrays, in the safetensors format. One that is read is mapped, so all processes share it.

use std::collections::HashMap;
use std::path::Path;

use bytemuck::Pod;
use memmap2::Mmap;
use safetensors::tensor::{Metadata, TensorView};
use safetensors::{Dtype, SafeTensors};

use crate::error::Cause;

/// The one key of the format's free-form metadata that we use.
const HEADER: &str = "header";

pub(crate) fn map(path: &Path) -> std::io::Result<Mmap> {
    let file = fs_err::File::open(path)?;
    // SAFETY: a download or a preparation replaces a file, and never writes into it.
    #[allow(unsafe_code)]
    unsafe {
        Mmap::map(file.file())
    }
}

pub(crate) struct Tensors {
    bytes: Mmap,
    data_start: usize,
    metadata: Metadata,
}

impl Tensors {
    pub fn open(path: &Path) -> Result<Self, Cause> {
        let bytes = map(path)?;
        let (metadata_length, metadata) = SafeTensors::read_metadata(&bytes)?;
        Ok(Self { bytes, data_start: size_of::<u64>() + metadata_length, metadata })
    }

    pub fn header(&self) -> Option<&str> {
        Some(self.metadata.metadata().as_ref()?.get(HEADER)?)
    }

    pub fn get<T: Pod>(&self, name: &str) -> Result<&[T], Cause> {
        let (start, end) =
            self.metadata.info(name).ok_or_else(|| format!("it has no `{name}`"))?.data_offsets;
        bytemuck::try_cast_slice(&self.bytes[self.data_start..][start..end])
            .map_err(|_| format!("`{name}` is of the wrong type").into())
    }

    /// Fails unless the array has `length` values.
    pub fn sized<T: Pod>(&self, name: &str, length: usize) -> Result<&[T], Cause> {
        let values = self.get(name)?;
        if values.len() != length {
            return Err(format!("`{name}` has {} values, not {length}", values.len()).into());
        }
        Ok(values)
    }
}

/// The arrays of a file that is yet to be written.
#[derive(Default)]
pub(crate) struct Draft(Vec<(String, Dtype, Vec<u8>)>);

impl Draft {
    pub fn add_floats(&mut self, name: &str, values: &[f32]) {
        self.0.push((name.into(), Dtype::F32, bytemuck::cast_slice(values).to_vec()));
    }

    pub fn add_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.push((name.into(), Dtype::U8, bytes));
    }

    pub fn into_bytes(self, header: String) -> Result<Vec<u8>, Cause> {
        let mut views = Vec::new();
        for (name, dtype, bytes) in &self.0 {
            views.push((name, TensorView::new(*dtype, vec![bytes.len() * 8 / dtype.bitsize()], bytes)?));
        }
        Ok(safetensors::serialize(views, Some(HashMap::from([(HEADER.into(), header)])))?)
    }
}
