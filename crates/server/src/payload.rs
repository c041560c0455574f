//! A message's bytes. They are in C's heap, because skynet's API hands scripts and C modules raw
//! pointers to them, which either side may free.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::{ptr, slice};

pub struct Payload(View);

/// Bytes that something else owns. As in skynet, a script must not keep one past its message.
#[derive(Clone, Copy)]
pub struct View {
    pub pointer: *mut c_void,
    pub length: usize,
}

// SAFETY: a payload owns its bytes, and a view is used only while its service is running.
unsafe impl Send for View {}
// SAFETY: a shared payload can only be read.
unsafe impl Sync for Payload {}

impl Payload {
    pub const EMPTY: Payload = Payload(View::EMPTY);

    pub fn copy_of(bytes: &[u8]) -> Payload {
        // SAFETY: the allocation is checked, and has room for the bytes and a C string's zero.
        unsafe {
            let pointer = libc::malloc(bytes.len() + 1).cast::<u8>();
            assert!(!pointer.is_null(), "out of memory");
            ptr::copy_nonoverlapping(bytes.as_ptr(), pointer, bytes.len());
            pointer.add(bytes.len()).write(0);
            Payload(View {
                pointer: pointer.cast(),
                length: bytes.len(),
            })
        }
    }

    /// Takes over what a script got from [`Payload::give_away`] or from `malloc`.
    pub fn take_over(view: View) -> Payload {
        Payload(view)
    }

    pub fn give_away(self) -> View {
        ManuallyDrop::new(self).0
    }

    pub fn view(&self) -> View {
        self.0
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }
}

impl View {
    pub const EMPTY: View = View {
        pointer: ptr::null_mut(),
        length: 0,
    };

    pub fn of(bytes: &[u8]) -> View {
        View {
            pointer: bytes.as_ptr().cast_mut().cast(),
            length: bytes.len(),
        }
    }

    pub fn bytes<'a>(self) -> &'a [u8] {
        if self.pointer.is_null() {
            return &[];
        }
        // SAFETY: server scripts are trusted to pass the pointers and sizes that they were given.
        unsafe { slice::from_raw_parts(self.pointer.cast(), self.length) }
    }
}

impl Drop for Payload {
    fn drop(&mut self) {
        // SAFETY: the pointer is null or from `malloc`, and this is its one owner.
        unsafe { libc::free(self.0.pointer) }
    }
}
