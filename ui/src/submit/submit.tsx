import { useMutation } from "@tanstack/react-query";
import { FileUp, Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { post, withQuery } from "../api/client.js";
import { useFlows } from "../api/hooks.js";
import type { RunDetail } from "../api/types.js";
import { Card } from "../parts/card.js";
import { Select } from "../parts/select.js";
import { Empty, Failed, Loading, Notice } from "../parts/states.js";
import { words } from "../text/words.js";
import { InputForm, newKey } from "./input-form.js";

export default function Submit(): ReactNode {
  const [, navigate] = useLocation();
  const { data, error, refetch } = useFlows();
  const flows = data?.filter(({ mayStart }) => mayStart);
  const options = [...new Set(flows?.map(({ name }) => name))].map((name) => [name, words(name)] as const);
  const [name, setName] = useState<string>();
  if (!flows) return error ? <Failed error={error} retry={refetch} /> : <Loading />;
  const flow = flows.find((candidate) => candidate.name === name) ?? flows[0];
  if (!flow) {
    return (
      <Empty icon={Workflow} title="No flows">
        This server has no flow to send a request to.
      </Empty>
    );
  }
  const show = (run: RunDetail): void => navigate(`/runs/${run.id}`);
  return (
    <div className="page slim" key={flow.name}>
      <header className="page-heading">
        <div>
          <h1>New request</h1>
          <p className="muted">It is handled at once, or passed to a person if need be.</p>
        </div>
        <Select label="Flow" value={flow.name} options={options} onChange={setName} />
      </header>
      {flow.takesDocuments && <Upload flow={flow.name} onSent={show} />}
      <Card title={flow.takesDocuments ? "Or paste its text" : "The request"}>
        <InputForm
          draftKey={`request.${flow.name}`}
          schema={flow.input}
          action="Send request"
          send={(input, key) => post("runs", { flow: flow.name, input }, key)}
          onSent={show}
        />
      </Card>
    </div>
  );
}

function Upload({ flow, onSent }: { flow: string; onSent: (run: RunDetail) => void }): ReactNode {
  const [chosen, setChosen] = useState<{ file: File; key: string }>();
  const upload = useMutation({
    mutationFn: ({ file, key }: NonNullable<typeof chosen>) =>
      post<RunDetail>(withQuery("runs/document", { flow, name: file.name }), file, key),
    onSuccess: onSent,
  });
  return (
    <Card title="Upload a document">
      <label className="drop">
        <FileUp size={22} />
        <strong>{chosen?.file.name ?? "Choose a file, or drop it here"}</strong>
        <span className="muted">PDF, Word, text, or a scan as PNG or JPEG</span>
        <input
          type="file"
          accept=".txt,.md,.pdf,.docx,.png,.jpg,.jpeg"
          onChange={({ target }) => setChosen(target.files?.[0] && { file: target.files[0], key: newKey() })}
        />
      </label>
      {upload.error && <Notice tone="bad">{upload.error.message}</Notice>}
      {chosen && (
        <button type="button" className="primary" disabled={upload.isPending} onClick={() => upload.mutate(chosen)}>
          {upload.isPending ? "Reading the document…" : "Send document"}
        </button>
      )}
    </Card>
  );
}
