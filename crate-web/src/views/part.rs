//! A part of the page that is drawn again only for another model.

use yew::prelude::*;

use super::Page;

pub fn part(page: &Page, view: fn(&Page) -> Html) -> Html {
    html! { <Part page={page.clone()} {view} /> }
}

#[derive(Properties)]
struct PartProps {
    page: Page,
    view: fn(&Page) -> Html,
}

impl PartialEq for PartProps {
    fn eq(&self, other: &Self) -> bool {
        self.page == other.page && std::ptr::fn_addr_eq(self.view, other.view)
    }
}

#[function_component]
fn Part(PartProps { page, view }: &PartProps) -> Html {
    view(page)
}
