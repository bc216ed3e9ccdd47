import { byId } from "../common/dom.js";
import "./choice.js";
import "./completion.js";
import "./coverage.js";
import "./drawers.js";
import "./expect.js";
import "./hover.js";
import "./run.js";
import "./panels.js";
import "./problems.js";
import "./result.js";
import "./values.js";
import { watchOthers } from "./presence.js";
import { startSaving } from "./save.js";

if (!byId("source").readOnly) startSaving();
watchOthers();
