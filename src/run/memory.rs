//! Refusing to train what cannot fit in this machine's memory, which would end the process without a word.

use super::{Config, ConfigError};
use crate::evolution::SettingError;
use crate::support::memory;

/// The check belongs to training and not to the config, so that any machine can still read the run.
pub(crate) fn check(config: &Config) -> Result<(), ConfigError> {
    let Some((key, each)) =
        config.built_in().and_then(|strategy| strategy.working_memory(config.architecture()))
    else {
        return Ok(());
    };
    let needed = each * config.settings.islands.count as u64;
    // Reserving touches no page, and shows a limit on the address space.
    let can_reserve =
        usize::try_from(needed).is_ok_and(|bytes| Vec::<u8>::new().try_reserve_exact(bytes).is_ok());
    if can_reserve && memory::limit().is_none_or(|limit| needed <= limit) {
        return Ok(());
    }
    let gigabytes = needed as f64 / 1e9;
    let reason = format!(
        "would need about {gigabytes:.1} GB of memory, which this process cannot have; lower it or `islands`"
    );
    Err(SettingError::new(key, reason).into())
}
