//! Links the core with nothing else. `./dev test` compiles this, and that fails if the core brings
//! in `std` (a second panic handler) or `alloc` (no global allocator).

#![no_std]

extern crate stopsign_core;

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
