// The preview's page: the player, with the program's server behind it.
import { Player } from "../player/player.js";
import { Server } from "./server.js";

const server = new Server();
const player = new Player(document, server, { keys: document, saved: JSON.parse(sessionStorage.getItem("player") ?? "{}") });
addEventListener("pagehide", () => sessionStorage.setItem("player", JSON.stringify(player.save())));
server.follow(state => (document.title = state.name));
player.start();
