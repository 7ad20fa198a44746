//! A JavaScript node class, as a program that the simulator can ask.

use stopsign_world::guest::Program;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(
        typescript_type = "{ answer(request: string): string, takeLog(): string, restart(): void }"
    )]
    pub type NodeClass;

    #[wasm_bindgen(method, catch)]
    fn answer(this: &NodeClass, request: &str) -> Result<String, JsValue>;

    #[wasm_bindgen(method, js_name = takeLog)]
    fn take_written_log(this: &NodeClass) -> String;

    #[wasm_bindgen(method, js_name = restart)]
    fn forget_instances(this: &NodeClass);
}

impl Program for NodeClass {
    fn ask(&mut self, requests: &[String], answers: &mut Vec<String>) -> Result<(), String> {
        for request in requests {
            answers.push(self.answer(request).or(Err("threw what cannot be put into words"))?);
        }
        Ok(())
    }

    fn take_log(&mut self) -> String {
        self.take_written_log()
    }

    fn restart(&mut self) -> Result<(), String> {
        self.forget_instances();
        Ok(())
    }
}
