// deno-lint-ignore-file no-explicit-any
/** A fake GitHub that validates each request and response against GitHub's OpenAPI description. @module */
import { Ajv } from "ajv";
import assert from "assert";
import { pinnedPackage } from "../../support/packages.ts";
import { loopback, type RecordedRequest } from "../loopback.ts";

const file = `${pinnedPackage("@octokit/openapi")}/generated/api.github.com.json`;
// Ajv takes `nullable` only beside a `type`, and wants null among an enum's values too.
const spec = JSON.parse(Deno.readTextFileSync(file), (_, value) => {
  if (value?.nullable !== true) return value;
  const { nullable: _nullable, ...schema } = value;
  return { anyOf: [schema, { type: "null" }] };
});
const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } });
ajv.addSchema({ components: { schemas: spec.components.schemas } }, "spec");

const resolved = (node: any): any =>
  node?.$ref ? resolved(node.$ref.split("/").slice(1).reduce((at: any, key: string) => at[key], spec)) : node;
const validators = new Map<object, any>();

function check(schema: any, value: unknown, what: string) {
  if (!validators.has(schema)) {
    validators.set(schema, ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"spec#/'))));
  }
  const validate = validators.get(schema);
  assert(validate(value), `${what}: ${ajv.errorsText(validate.errors)}`);
}

/** Fills in the fields that a schema requires and `given` lacks. A field that GitHub does not have is an error. */
function filled(node: any, given?: any): any {
  const schema = resolved(node);
  const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (given === null || (given !== undefined && typeof given !== "object")) return given;
  if (choices) {
    if (given === undefined && choices.at(-1).type === "null") return null;
    return filled(choices.find((choice: any) => given === undefined || resolved(choice).type !== "string"), given);
  }
  if (schema.type === "array") return (given ?? []).map((item: any) => filled(schema.items, item));
  if (schema.type !== "object") return schema.enum?.[0] ?? ({ string: "x", boolean: false } as any)[schema.type] ?? 1;
  const keys = new Set<string>([...schema.required ?? [], ...Object.keys(given ?? {})]);
  return Object.fromEntries([...keys].map((key) => {
    assert(schema.properties[key], `GitHub has no field named ${key} here.`);
    return [key, filled(schema.properties[key], given?.[key])];
  }));
}

function checkRequest(operation: any, { url, body, headers }: RecordedRequest) {
  const parameters = operation.parameters.map(resolved);
  for (const [name, value] of url.searchParams) {
    const parameter = parameters.find((parameter: any) => parameter.in === "query" && parameter.name === name);
    assert(parameter, `${operation.operationId} takes no ${name}.`);
    check(parameter.schema, parameter.schema.type === "integer" ? Number(value) : value, name);
  }
  assert.match(headers.get("user-agent")!, /^kevin\//);
  if (!operation.requestBody) return assert.equal(body, "");
  const { schema } = operation.requestBody.content[headers.get("content-type")!];
  check(schema, JSON.parse(body), "the request");
  for (const key of Object.keys(JSON.parse(body))) {
    assert(schema.properties[key], `${operation.operationId} takes no ${key}.`);
  }
}

/** What an operation answers: the fields that matter to a test, or a whole response. Lists are paged. */
export type Answer = object | ((request: RecordedRequest) => object);

/** Serves `answers`, keyed by operation id, under `/api/v3`. Disposing of it throws if any validation failed. */
export function fakeGitHub(answers: Record<string, Answer> = {}) {
  const violations: string[] = [];
  const respond = (request: RecordedRequest): Response => {
    const path = request.url.pathname.replace(/^\/api\/v3/, "");
    const [operation] = Object.entries<any>(spec.paths)
      .filter(([template]) => new RegExp(`^${template.replace(/\{[^}]+\}/g, "[^/]+")}$`).test(path))
      .map(([, methods]) => methods[request.method.toLowerCase()]).filter((found) => found?.operationId in answers);
    assert(operation && path !== request.url.pathname, `Nothing answers ${request.method} ${request.url}.`);
    checkRequest(operation, request);
    const given = answers[operation.operationId]!;
    let answer = typeof given === "function" ? given(request) : given;
    if (answer instanceof Response) {
      // Any operation can be refused or rate limited, which the description does not repeat.
      assert(
        [401, 403, 429].includes(answer.status) || answer.status in operation.responses,
        `No ${answer.status} is described.`,
      );
      return answer;
    }
    const headers = new Headers();
    const key = Array.isArray(answer)
      ? undefined
      : ["workflow_runs", "jobs", "check_runs", "statuses"].find((key) => key in answer);
    const items = key ? answer[key] : answer;
    if (Array.isArray(items)) {
      const [size, page] = [
        Number(request.url.searchParams.get("per_page") ?? 30),
        Number(request.url.searchParams.get("page") ?? 1),
      ];
      assert(size <= 100);
      const link = (page: number, rel: string) => {
        const url = new URL(request.url);
        url.searchParams.set("page", String(page));
        headers.append("link", `<${url}>; rel="${rel}"`);
      };
      if (page > 1) link(page - 1, "prev");
      if (page * size < items.length) link(page + 1, "next");
      const part = items.slice((page - 1) * size, page * size);
      answer = key ? { ...answer, [key]: part } : part;
    }
    const status = request.method === "POST" ? 201 : 200;
    const { schema } = operation.responses[status].content["application/json"];
    const body = filled(schema, answer);
    check(schema, body, "the reply");
    return Response.json(body, { status, headers });
  };
  const server = loopback((request) => {
    try {
      return respond(request);
    } catch (error) {
      violations.push(String(error));
      return Response.json({ message: String(error) }, { status: 500 });
    }
  });
  return {
    answers,
    seen: server.seen,
    url: `${server.origin}/api/v3`,
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      assert.deepEqual(violations, []);
    },
  };
}
