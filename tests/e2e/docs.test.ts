// The docs quote code that is compiled, and their links lead somewhere.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { repository } from "./harness";

const read = (path: string) => readFileSync(resolve(repository, path), "utf8");
const squeezed = (text: string) => text.replace(/\s+/g, "");
const prose = (page: string) => read(page).replace(/^ *```[\s\S]*?^ *```/gm, "");

function filesIn(folder: string, name: RegExp): string[] {
  return readdirSync(join(repository, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => name.test(path))
    .map((path) => join(folder, path));
}

const pages = ["README.md", ...filesIn("docs", /\.md$/)];
const sources = ["tests/report/door.hpp", ...filesIn("examples", /\.([ch]pp|c|cs)$/)];

/** The anchors that a page's headings get on GitHub. */
function anchors(page: string): string[] {
  return [...prose(page).matchAll(/^#+ (.+)$/gm)].map(([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("each marked region of code stands in a page", () => {
  const texts = pages.map((page) => squeezed(read(page)));
  const regions = sources.flatMap((source) => {
    const text = read(source);
    return [...text.matchAll(/\/\/ \[([\w-]+)\]/g)].map((mark) => {
      const name = `${source} [${mark[1]}]`;
      const end = text.indexOf(`// [/${mark[1]}]`, mark.index);
      expect(end, `the closing mark of ${name}`).not.toBe(-1);
      return { name, code: squeezed(text.slice(mark.index + mark[0].length, end)) };
    });
  });
  expect(regions).not.toEqual([]);
  const unquoted = regions.filter(({ code }) => !texts.some((text) => text.includes(code)));
  expect(unquoted.map(({ name }) => name)).toEqual([]);
});

test("each relative link leads to a file, and to a heading if it names one", () => {
  const links = pages.flatMap((page) => {
    const text = prose(page).replace(/`[^`]*`/g, "");
    return [...text.matchAll(/\]\((?![a-z]+:)([^)\s]+)/g)].map(([, link = ""]) => ({ page, link }));
  });
  expect(links).not.toEqual([]);
  const broken = links.filter(({ page, link }) => {
    const [path, anchor] = link.split("#");
    const target = resolve(repository, path ? join(dirname(page), decodeURI(path)) : page);
    if (!existsSync(target)) return true;
    return anchor !== undefined && target.endsWith(".md") && !anchors(target).includes(anchor);
  });
  expect(broken).toEqual([]);
});
