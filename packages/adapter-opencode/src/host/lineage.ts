export interface Session {
  id: string;
  parentID?: string;
  model?: Model;
  /** Over all its requests. No token is in two of these. */
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

export interface Model {
  id: string;
  providerID: string;
}

export type Lineage = [Session, ...Session[]];

export type GetSession = (id: string) => Promise<Session | undefined>;

const DEEPEST = 1000;

/** A session and then its ancestors, up to the root conversation. */
export async function lineageOf(id: string, get: GetSession): Promise<Lineage> {
  const find = async (wanted: string) => {
    const session = await get(wanted);
    if (!session) throw new Error(`OpenCode does not know the session ${wanted}`);
    return session;
  };
  const lineage: Lineage = [await find(id)];
  for (let parent = lineage[0].parentID; parent; parent = lineage.at(-1)?.parentID) {
    if (lineage.push(await find(parent)) > DEEPEST)
      throw new Error(`the session has more than ${DEEPEST} ancestors`);
  }
  return lineage;
}

/** The model that was chosen for a child, or else the one that it inherits. */
export function modelOf(chosen: string | Model | undefined, parent: Session) {
  const model = chosen || parent.model;
  return { model: typeof model === "object" ? `${model.providerID}/${model.id}` : model, inherited: !chosen };
}
