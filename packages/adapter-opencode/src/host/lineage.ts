export interface Session {
  id: string;
  parentID?: string;
  model?: Model;
}

export interface Model {
  id: string;
  providerID: string;
}

export type Lineage = [Session, ...Session[]];

const DEEPEST = 1000;

/** A session and then its ancestors, up to the root conversation. */
export async function lineageOf(
  id: string,
  get: (id: string) => Promise<Session | undefined>,
): Promise<Lineage> {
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
