//! The table of the places where credentials are written, whatever the credential looks like.

mod assignments;
mod code;
mod http;
mod keys;
mod markup;
mod shell;
mod sql;
mod urls;

use super::form::Form;

const GROUPS: [&[Form]; 8] = [
    keys::FORMS,
    urls::FORMS,
    assignments::FORMS,
    code::FORMS,
    markup::FORMS,
    sql::FORMS,
    http::FORMS,
    shell::FORMS,
];

pub fn all() -> impl Iterator<Item = &'static Form> {
    GROUPS.into_iter().flatten()
}
