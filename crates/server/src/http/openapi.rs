//! The OpenAPI document, made from the types that the routes take and give.

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::call::{Part, is_unit};
use super::plain_schemas::{name_variants, write_enums_plainly};
use super::{Problem, Reply};
use crate::access::{Access, scope_name};

const SCHEMAS: &str = "/components/schemas/";
const INPUTS: &str = "/inputs/";

pub(super) struct Operation {
    pub(super) method: &'static str,
    pub(super) path: &'static str,
    pub(super) access: Access,
    pub(super) summary: &'static str,
}

pub(super) struct Document {
    pub(super) section: &'static str,
    paths: BTreeMap<&'static str, Map<String, Value>>,
    /// A field with a default is optional going in and certain coming out, so each way has its own.
    inputs: SchemaGenerator,
    outputs: SchemaGenerator,
}

impl Default for Document {
    fn default() -> Self {
        let generator = |path: &'static str, settings: SchemaSettings| {
            settings.with(|settings| settings.definitions_path = path.into()).into_generator()
        };
        Self {
            section: "",
            paths: BTreeMap::new(),
            inputs: generator(INPUTS, SchemaSettings::draft2020_12().for_deserialize()),
            outputs: generator(SCHEMAS, SchemaSettings::draft2020_12().for_serialize()),
        }
    }
}

impl Document {
    pub(super) fn add<P: Part, Q: Part, B: Part, R: Reply>(&mut self, operation: &Operation) {
        let mut parameters = parameters("path", &P::json_schema(&mut self.inputs));
        parameters.extend(self::parameters("query", &Q::json_schema(&mut self.inputs)));
        let body = (!is_unit::<B>()).then(|| {
            let is_required = serde_json::from_str::<B>("{}").is_err();
            let schema = self.inputs.subschema_for::<B>();
            json!({ "required": is_required, "content": { "application/json": { "schema": schema } } })
        });
        let responses = R::responses(&mut self.outputs);
        self.insert(operation, parameters, body, responses);
    }

    fn insert(
        &mut self,
        operation: &Operation,
        parameters: Vec<Value>,
        body: Option<Value>,
        specs: Vec<super::ResponseSpec>,
    ) {
        let problem = json!({ "$ref": "#/components/responses/Problem" });
        let mut responses = json!({ "default": problem });
        for spec in specs {
            let response = &mut responses[spec.status.as_str()];
            response["description"] = spec.status.canonical_reason().into();
            if let Some((media_type, schema)) = spec.content {
                response["content"][media_type] = json!({ "schema": schema });
            }
        }
        let words = operation.path.split(|c: char| !c.is_ascii_alphanumeric());
        let name: Vec<&str> = words.filter(|word| !matches!(*word, "" | "v1")).collect();
        let method = operation.method.to_lowercase();
        let mut described = json!({
            "operationId": format!("{method}_{}", name.join("_")),
            "summary": operation.summary,
            "tags": [self.section],
            "parameters": parameters,
            "responses": responses,
            "security": [],
        });
        if let Some(scope) = operation.access.scope {
            described["security"] = json!([{ "bearer": [] }]);
            described["x-scope"] = scope_name(scope).into();
            described["x-player-token"] = operation.access.players.into();
        }
        if let Some(body) = body {
            described["requestBody"] = body;
        }
        self.paths.entry(operation.path).or_default().insert(method, described);
    }

    pub(super) fn finish(mut self) -> Value {
        let problem = self.outputs.subschema_for::<Problem>();
        let mut schemas = self.outputs.take_definitions(true);
        // Later releases add fields, so a client must not refuse those that it does not know.
        for schema in schemas.values_mut().filter_map(Value::as_object_mut) {
            schema.retain(|key, value| key != "additionalProperties" || *value != false);
        }
        name_variants(&mut schemas);
        let inputs = self.inputs.take_definitions(true);
        schemas.extend(inputs.into_iter().map(|(name, schema)| (input_name(&name), schema)));
        let mut document = json!({
            "openapi": "3.1.0",
            "info": {
                "title": "evenmatch",
                "version": env!("CARGO_PKG_VERSION"),
                "description": "Matchmaking, skill ratings and ranked ladders. `x-scope` is the least \
                    scope that a key needs, and `x-player-token` whether a player's own token will do.",
                "license": { "name": env!("CARGO_PKG_LICENSE"), "identifier": env!("CARGO_PKG_LICENSE") },
            },
            "paths": self.paths,
            "components": {
                "schemas": schemas,
                "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer" } },
                "responses": { "Problem": {
                    "description": "A problem document (RFC 9457)",
                    "content": { "application/problem+json": { "schema": problem } },
                } },
            },
        });
        repoint_inputs(&mut document);
        write_enums_plainly(&mut document);
        document
    }
}

/// One parameter for each field of a struct.
fn parameters(place: &str, schema: &Schema) -> Vec<Value> {
    let required = schema.get("required").and_then(Value::as_array);
    let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let parameter = |(name, field): (&String, &Value)| {
        let is_required = required.is_some_and(|required| required.iter().any(|key| key == name));
        let mut parameter = json!({ "name": name, "in": place, "required": is_required, "schema": never_null(field) });
        if let Some(description) = field.get("description") {
            parameter["description"] = description.clone();
        }
        parameter
    };
    fields.map(parameter).collect()
}

/// A URL has no way to say null: an optional parameter is left out instead.
fn never_null(field: &Value) -> Value {
    let mut field = field.get("anyOf").and_then(|choices| choices.get(0)).unwrap_or(field).clone();
    if let Some(field) = field.as_object_mut() {
        field.retain(|_, value| !value.is_null());
        if let Some(first) = field.get("type").and_then(|types| types.get(0)).cloned() {
            field.insert("type".into(), first);
        }
    }
    field
}

fn input_name(name: &str) -> String {
    if name.ends_with("Request") { name.into() } else { format!("{name}Input") }
}

fn repoint_inputs(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(repoint_inputs),
        Value::Array(items) => items.iter_mut().for_each(repoint_inputs),
        Value::String(text) => {
            if let Some(name) = text.strip_prefix('#').and_then(|path| path.strip_prefix(INPUTS)) {
                *text = format!("#{SCHEMAS}{}", input_name(name));
            }
        }
        _ => {}
    }
}
