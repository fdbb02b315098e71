import { type ReactNode, use } from "react";
import { words } from "../text/words.js";
import { LinkingContext } from "./linking.js";
import { isText, type Piece } from "./shapes.js";
import { Text } from "./text.js";

export function DocumentView({ pieces }: { pieces: readonly Piece[] }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
    <section className="document prose" tabIndex={0} aria-label="Text of the document" dir="auto">
      {pieces.map((piece, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a text have only their position
        <PieceView key={index} {...piece} />
      ))}
    </section>
  );
}

function PieceView({ text, field }: Piece): ReactNode {
  const { readings, active, point } = use(LinkingContext);
  if (!isText(field)) return <Text>{text}</Text>;
  return (
    <button
      type="button"
      className={`source ${readings.get(field)?.doubtful ? "warn" : "good"}`}
      data-source={field}
      aria-pressed={active === field}
      title={words(field)}
      onClick={() => point(field, "field")}
    >
      <Text>{text}</Text>
    </button>
  );
}
