//! `rewrite` commands: listeners that get the sections as JSON and print those to use.

use serde::{Deserialize, Serialize};
use signet_harness::Role;
use signet_store::Project;

use super::request::Request;
use crate::prompt::{Assembly, LeftOut, Part, ProviderError, Reason, Registry};

#[derive(Serialize)]
struct Input<'a> {
    harness: Option<&'a str>,
    project: Project,
    agent: Option<&'a str>,
    role: Role,
    model: Option<&'a str>,
    sections: Vec<WireSection>,
}

#[derive(Deserialize)]
struct Output {
    sections: Vec<WireSection>,
}

#[derive(Serialize, Deserialize)]
struct WireSection {
    name: String,
    order: Option<f64>,
    text: String,
}

pub(super) fn register<'a>(request: &'a Request, registry: &mut Registry<'a>) {
    for at in request.settings.each(|prompt| prompt.rewrite.as_ref()) {
        for argv in at.value {
            registry.listen(
                at.scope.clone(),
                argv.first().cloned().unwrap_or_default(),
                move |assembly, next| {
                    rewrite(request, argv, assembly)?;
                    next(assembly);
                    Ok(())
                },
            );
        }
    }
}

fn rewrite(request: &Request, argv: &[String], assembly: &mut Assembly) -> Result<(), ProviderError> {
    let caller = request.caller;
    let to_wire = |part: &Part| WireSection {
        name: part.about.name.clone(),
        order: Some(part.about.order),
        text: part.text.clone(),
    };
    let input = Input {
        harness: caller.harness,
        project: caller.project.clone(),
        agent: caller.agent.as_deref(),
        role: caller.role,
        model: caller.model.as_deref(),
        sections: assembly.sections.iter().map(to_wire).collect(),
    };
    let printed = request.run(argv, serde_json::to_vec(&input)?)?;
    let output: Output = serde_json::from_str(&printed)
        .map_err(|error| format!("it must print `{{\"sections\": [{{\"name\", \"text\"}}]}}`: {error}"))?;

    let author = format!("rewrite `{}`", argv.join(" "));
    let mut earlier = std::mem::take(&mut assembly.sections);
    for WireSection { name, order, text } in output.sections {
        let last_order = assembly.sections.last().map_or(0.0, |part| part.about.order);
        let kept = earlier.iter().position(|part| part.about.name == name).map(|at| earlier.remove(at));
        assembly.sections.push(match kept {
            Some(part) if part.text == text => part,
            Some(mut part) => {
                std::rc::Rc::make_mut(&mut part.about).origin += &format!(", then {author}");
                Part { text, ..part }
            }
            None => Part::new(name, order.unwrap_or(last_order), &author, text),
        });
    }
    let reason = Reason::Other(format!("removed by {author}"));
    assembly
        .left_out
        .extend(earlier.into_iter().map(|part| LeftOut { about: part.about, reason: reason.clone() }));
    Ok(())
}
