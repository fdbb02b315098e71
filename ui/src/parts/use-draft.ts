import { useState } from "react";

/** State that outlives a reload. It is kept for this tab only, because people type personal data. */
export function useDraft<T>(key: string, initial: T): [draft: T, change: (next: T) => void, discard: () => void] {
  const [draft, setDraft] = useState<T>(() => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? initial);
  function change(next: T): void {
    setDraft(next);
    try {
      sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Storage is full. An older copy would come back after a reload and pass for the latest.
      sessionStorage.removeItem(key);
    }
  }
  function discard(): void {
    setDraft(initial);
    sessionStorage.removeItem(key);
  }
  return [draft, change, discard];
}
