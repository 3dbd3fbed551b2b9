//! Loading a model once for many searches.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::bert::Model;
use crate::error::ModelError;
use crate::source::Source;

/// Keeps the model loaded from one search to the next.
#[derive(Default)]
pub struct ModelCache(Mutex<Option<(Arc<Model>, Instant)>>);

impl ModelCache {
    pub fn get(&self, source: &Source) -> Result<Arc<Model>, ModelError> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let model = match slot.take() {
            Some((model, _)) if model.source == *source => model,
            _ => Arc::new(Model::load(source)?),
        };
        *slot = Some((Arc::clone(&model), Instant::now()));
        Ok(model)
    }

    /// Gives the model's memory back if nobody has searched for so long.
    pub fn release_if_idle(&self, idle: Duration) {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.take_if(|(_, used)| used.elapsed() >= idle).is_some() {
            // glibc would keep the freed weights for this process. SAFETY: the call has no precondition.
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            #[allow(unsafe_code)]
            unsafe {
                libc::malloc_trim(0)
            };
        }
    }
}
