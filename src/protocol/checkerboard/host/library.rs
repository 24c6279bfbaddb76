//! Calling the exports of an engine's library.

use std::ffi::{c_char, c_int};
use std::path::Path;
use std::sync::atomic::AtomicI32;

use crate::protocol::checkerboard::REPLY_BYTES;
use crate::protocol::checkerboard::cells::{Cells, HostMove};
use crate::protocol::checkerboard::timing::Timing;
use crate::support::text::decode;

/// Engines copy a command into a buffer of this size, with its final zero.
pub(super) const COMMAND_BYTES: usize = 256;

type GetMove = unsafe extern "system" fn(
    *mut Cells,
    c_int,
    f64,
    *mut c_char,
    *mut c_int,
    c_int,
    c_int,
    *mut HostMove,
) -> c_int;
type EngineCommand = unsafe extern "system" fn(*mut c_char, *mut c_char) -> c_int;

/// It is never unloaded, as an engine may leave threads running. The process ends with it.
pub(super) struct Library {
    get_move: GetMove,
    engine_command: EngineCommand,
}

impl Library {
    /// This runs the library's own code, so only a process that exists to host it may call it.
    pub fn load(path: &Path) -> Result<Library, libloading::Error> {
        // SAFETY: the user has named this file as an engine, and these are the types that CheckerBoard gives them.
        unsafe {
            let library = std::mem::ManuallyDrop::new(libloading::Library::new(path)?);
            Ok(Library {
                get_move: *library.get(b"getmove")?,
                engine_command: *library.get(b"enginecommand")?,
            })
        }
    }

    /// The reply, or `None` if the engine does not know the command or that is too long.
    pub fn command(&self, command: &str) -> Option<String> {
        let (mut text, mut reply) = ([0; COMMAND_BYTES], [0; REPLY_BYTES]);
        text[..COMMAND_BYTES - 1].get_mut(..command.len())?.copy_from_slice(command.as_bytes());
        // SAFETY: both buffers have the sizes that the interface promises, and the command ends in a zero.
        let is_known =
            unsafe { (self.engine_command)(text.as_mut_ptr().cast(), reply.as_mut_ptr().cast()) } != 0;
        is_known.then(|| text_of(&reply))
    }

    /// Lets the engine move on `cells`, and returns its status line. It hurries once `play_now` is not 0.
    pub fn get_move(&self, cells: &mut Cells, color: i32, timing: Timing, play_now: &AtomicI32) -> String {
        let (mut status, mut record) = ([0u8; REPLY_BYTES], HostMove::default());
        let Timing { seconds, info, more_info } = timing;
        // SAFETY: every pointer is valid throughout, and has the size that the interface promises.
        unsafe {
            (self.get_move)(
                cells,
                color,
                seconds,
                status.as_mut_ptr().cast(),
                play_now.as_ptr(),
                info,
                more_info,
                &mut record,
            );
        }
        text_of(&status)
    }
}

fn text_of(buffer: &[u8]) -> String {
    decode(buffer.split(|&byte| byte == 0).next().unwrap_or_default()).trim().to_owned()
}
