import { createRoot } from "react-dom/client";
import { followIdentity } from "./access/identity";
import { LoggedIn } from "./access/Login";
import { connect } from "./api/connection";
import { App } from "./shell/App";
import { bindViewToUrl } from "./view/navigation";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/games.css";
import "./styles/lists.css";
import "./styles/graph.css";
import "./styles/timeline.css";
import "./styles/side.css";
import "./styles/analysis.css";
import "./styles/login.css";
import "./styles/phone.css";

bindViewToUrl();
connect();
followIdentity();
createRoot(document.getElementById("root") as HTMLElement).render(
  <LoggedIn>
    <App />
  </LoggedIn>,
);
