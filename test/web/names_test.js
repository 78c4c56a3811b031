import { equal, fails } from "./harness.js";
import { KernelError, load } from "./names.js";

let printed = "";
const { kernels, globals } = await load({ print: (text) => (printed += text) });
const ONE = { groups: 1 };
const ODD_KERNEL = 'a `b`\\ "c"\n\u2028${d}';

export function tables_hold_only_the_names_of_the_source() {
  equal(Object.keys(kernels).sort(), [ODD_KERNEL, "constructor", "then"]);
  equal([Object.keys(globals), "toString" in kernels], [["__proto__"], false]);
}

export async function names_stay_names() {
  const valueOf = { ["__proto__"]: 5, new: "\u2028", "*/ `${0}`": 6, then: 7 };
  const others = { valueOf, class: { 1: 2, "\udce9": 3, é: 4 }, "</script><!--": new Uint32Array(4) };
  equal((await globals.__proto__.read()).new, "constructor");
  await kernels.constructor.launch(ONE, { toString: 1, ...others });
  equal([others["</script><!--"], await globals.__proto__.read()], [[1, 2, 3, 4], valueOf]);

  await fails(() => kernels.constructor.launch(ONE, others), TypeError, "argument 'toString' of type 'u32' is missing");
  await fails(
    () => globals.__proto__.write({ new: 0, "*/ `${0}`": 0, then: 0 }),
    TypeError,
    ".__proto__ of type 'u32' is missing",
  );
  await fails(
    () => globals.__proto__.write({ ...valueOf, new: "toString" }),
    RangeError,
    `'constructor', 'a"b', '\u2028'`,
  );
}

export async function texts_stay_texts() {
  await kernels.then.launch(ONE);
  equal(printed, "</script> `${0}` \\ \" ' \u2028\u{1f600}\r\n");
  await fails(
    () => kernels[ODD_KERNEL].launch(ONE, { "__proto__\x01": 1 }),
    KernelError,
    "panicked: */ </script> \u2029",
  );
}

export async function the_module_can_stand_in_a_script_element() {
  const text = await (await fetch("./names.js")).text();
  const page = new DOMParser().parseFromString(`<script type="module">${text}</script>`, "text/html");
  equal([page.scripts[0].text === text, /^[\n -~]*$/.test(text)], [true, true]);
}
